"""Logged episodes as a d3rlpy replay buffer."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from d3rlpy.algos import QLearningAlgoBase
from d3rlpy.constants import ActionSpace
from d3rlpy.dataset import (
    Episode,
    EpisodeBase,
    MultiStepTransitionPicker,
    ReplayBuffer,
    Signature,
    TransitionMiniBatch,
)
from d3rlpy.models.torch import CategoricalPolicy, DiscreteQFunction
from numpy.typing import NDArray

from arenalab.learning.masked.cloning import MaskedBCConfig, MaskedImitator
from arenalab.learning.masked.factories import (
    MaskedEncoderFactory,
    MaskedQFunction,
    MaskedQFunctionFactory,
)
from arenalab.learning.model import Model
from arenalab.learning.network import QNetwork
from arenalab.learning.settings import NetworkSettings
from arenalab.learning.transitions import Batch, Transitions
from arenalab.sims.errors import InputError
from arenalab.sims.seeds import named_seed
from arenalab.sims.spec import Spec


class MaskedDataset(ReplayBuffer):
    """A d3rlpy data set, with factories that mask an algorithm, and `model` to get its policy.

    algo = DiscreteCQLConfig(**dataset.factories(), target_update_interval=100).create()
    algo.fit(dataset, n_steps=4000, n_steps_per_epoch=1000)
    dataset.model(algo).save("cql.safetensors")
    """

    def __init__(
        self, spec: Spec, table: Transitions, *, n_steps: int, discount: float, seed: int
    ) -> None:
        self.spec = spec
        self.table = table
        self.rng = np.random.default_rng(named_seed("batches", seed))
        self._n_steps, self._discount = n_steps, discount
        self._episode_views = _EpisodeViews(table)
        columns = table.features, table.values, table.legal
        super().__init__(
            self._episode_views,
            transition_picker=MultiStepTransitionPicker(n_steps, discount),
            observation_signature=Signature(
                [column.dtype for column in columns], [column.shape[1:] for column in columns]
            ),
            action_signature=Signature([table.choices.dtype], [(1,)]),
            reward_signature=Signature([table.rewards.dtype], [(1,)]),
            action_space=ActionSpace.DISCRETE,
            action_size=spec.max_legal,
            cache_size=1,
        )

    def factories(self, **network: Any) -> dict[str, Any]:
        """The `encoder_factory` and `q_func_factory` for a Q-learning algorithm's config.

        `network` takes the keys of `NetworkSettings`, such as `hidden=(256, 128)`.
        """
        return {
            "encoder_factory": self._encoder_factory(network),
            "q_func_factory": MaskedQFunctionFactory(),
        }

    def cloning_config(self, **config: Any) -> MaskedBCConfig:
        """Stands in for `DiscreteBCConfig(**config)`, which cannot be masked by factories."""
        return MaskedBCConfig(**{"encoder_factory": self._encoder_factory({}), **config})

    def model(self, algorithm: QLearningAlgoBase[Any, Any]) -> Model:
        """The greedy player of a trained algorithm, to evaluate or to save."""
        name = type(algorithm).__name__
        if algorithm.impl is None:
            raise InputError(f"This {name} has not been trained: call its fit first.")
        groups = algorithm.impl.modules.get_torch_modules()
        heads = [module for group in groups.values() for module in group.modules()]
        for head in heads:
            masked = isinstance(head, MaskedQFunction | MaskedImitator)
            if isinstance(head, DiscreteQFunction | CategoricalPolicy) and not masked:
                raise InputError(
                    f"This {name} has a {type(head).__name__}, which ignores the legal actions. "
                    "Use an algorithm that acts by its Q-functions, with **dataset.factories(), "
                    "or dataset.cloning_config()."
                )
        acting = groups["q_funcs" if "q_funcs" in groups else "imitator"]
        networks = [module for module in acting.modules() if isinstance(module, QNetwork)]
        config = {"learner": algorithm.config.get_type(), **algorithm.config.serialize_to_dict()}
        return Model(self.spec, networks, config)

    @property
    def first_rows(self) -> NDArray[np.int64]:
        """The row of `table` at which each episode starts."""
        return self._episode_views.firsts

    def sample_transition_batch(self, batch_size: int) -> TransitionMiniBatch:
        """As d3rlpy's, but drawn in one go and with the data set's own generator."""
        return mini_batch(self.table.sample(self.rng, batch_size, self._n_steps, self._discount))

    def _encoder_factory(self, network: dict[str, Any]) -> MaskedEncoderFactory:
        shape = NetworkSettings.parse(network, "factories")
        return MaskedEncoderFactory.of(self.spec.vocabulary, shape)


def mini_batch(batch: Batch) -> TransitionMiniBatch:
    """A batch in d3rlpy's form, where everything is float32."""

    def column(array: NDArray[Any]) -> NDArray[np.float32]:
        return array.astype(np.float32)[:, None]

    return TransitionMiniBatch(
        observations=[array.astype(np.float32) for array in batch.observations],
        actions=column(batch.choices),
        rewards=column(batch.returns),
        next_observations=[array.astype(np.float32) for array in batch.next_observations],
        next_actions=column(batch.next_choices),
        terminals=column(batch.terminated),
        intervals=column(batch.lengths),
        transitions=[],
    )


class _EpisodeViews:
    """d3rlpy's `BufferProtocol` over a table, without its Python object for each transition."""

    def __init__(self, table: Transitions) -> None:
        self._table = table
        self._lasts = np.flatnonzero(table.following < 0)
        self.firsts = np.concatenate([[0], self._lasts[:-1] + 1])
        self._transitions_before = self.firsts - np.arange(len(self.firsts))

    @cached_property
    def episodes(self) -> Sequence[EpisodeBase]:
        table, episodes = self._table, []
        for first, last in zip(self.firsts, self._lasts, strict=True):
            # d3rlpy wants the last observation after a timeout, and not after a true end.
            terminated = bool(table.terminated[last])
            rows = slice(first, last if terminated else last + 1)
            seen = [table.features[rows], table.values[rows], table.legal[rows]]
            choices, rewards = table.choices[rows, None], table.rewards[rows, None]
            episodes.append(Episode(seen, choices, rewards, terminated))
        return episodes

    @property
    def transition_count(self) -> int:
        return self._table.filled - len(self.firsts)

    def __getitem__(self, index: int) -> tuple[EpisodeBase, int]:
        episode = int(np.searchsorted(self._transitions_before, index, side="right")) - 1
        return self.episodes[episode], index - int(self._transitions_before[episode])

    def append(self, episode: EpisodeBase, index: int) -> None:
        raise InputError("This data set is read-only. Join it to another with MixedReplayBuffer.")

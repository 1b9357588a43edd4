"""Logged episodes as a d3rlpy replay buffer."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from d3rlpy.constants import ActionSpace
from d3rlpy.dataset import (
    Episode,
    EpisodeBase,
    MultiStepTransitionPicker,
    ReplayBuffer,
    Signature,
    TransitionMiniBatch,
)
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from arenalab._errors import InputError
from arenalab.learning.masked.factories import Sample
from arenalab.learning.masked.learners import MaskedLearners
from arenalab.learning.module_play import as_tensors
from arenalab.learning.sequences import SequenceBatch, cut_sequences
from arenalab.learning.transitions import Batch, Transitions
from arenalab.sims.seeds import named_seed
from arenalab.sims.spec import Spec


class TorchBatch(NamedTuple):
    """Transitions as tensors. A Q target is `returns + discounts * V(next_observations)`."""

    observations: tuple[Tensor, ...]
    """The features, their values and the legal action ids."""
    choices: Tensor
    """The place of the logged action in `legal`, which is its column in a network's scores."""
    returns: Tensor
    next_observations: tuple[Tensor, ...]
    terminated: Tensor
    discounts: Tensor
    """The discount to the power of the actions spanned, and 0 where the episode terminated."""


class MaskedDataset(ReplayBuffer, MaskedLearners):
    """A d3rlpy data set, with factories that mask an algorithm, and `model` to get its policy.

    algo = DiscreteCQLConfig(**dataset.factories(), target_update_interval=100).create()
    algo.fit(dataset, n_steps=4000, n_steps_per_epoch=1000)
    dataset.model(algo).save("cql.safetensors")
    """

    def __init__(
        self,
        spec: Spec,
        table: Transitions,
        *,
        n_steps: int,
        discount: float,
        seed: int,
        lineage: Mapping[str, Any],
    ) -> None:
        self.spec = self.game_spec = spec
        self.lineage = lineage
        self._seed = seed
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

    def sample(self, batch_size: int, device: str | torch.device = "cpu") -> TorchBatch:
        """Random transitions for plain torch. Observations stay on the CPU, where they are read."""
        batch = self.table.sample(self.rng, batch_size, self._n_steps, self._discount)
        discounts = (self._discount**batch.lengths * ~batch.terminated).astype(np.float32)
        return TorchBatch(
            observations=as_tensors(batch.observations),
            choices=torch.as_tensor(batch.choices, device=device),
            returns=torch.as_tensor(batch.returns, device=device),
            next_observations=as_tensors(batch.next_observations),
            terminated=torch.as_tensor(batch.terminated, device=device),
            discounts=torch.as_tensor(discounts, device=device),
        )

    def sequences(self, episodes: ArrayLike, *, discount: float = 1) -> SequenceBatch:
        """Whole episodes, by their places in `episode_returns`. `discount` is of returns to go."""
        views, chosen = self._episode_views, np.atleast_1d(np.asarray(episodes))
        count = len(views.firsts)
        if not chosen.size or chosen.dtype.kind not in "iu" or not np.all(chosen // count == 0):
            raise InputError(f"Give episodes by their places, from 0 to {count - 1}.")
        firsts, ends = views.firsts[chosen], views.lasts[chosen]
        return cut_sequences(self.table, firsts, firsts, ends, max(ends - firsts), discount)

    def sample_sequences(
        self, batch_size: int, length: int | None = None, *, discount: float = 1
    ) -> SequenceBatch:
        """Random whole episodes or, with `length`, windows that start at random steps."""
        views = self._episode_views
        if batch_size < 1 or (length is not None and length < 1):
            raise InputError("batch_size and length must be at least 1.")
        if length is None:
            chosen = self.rng.integers(len(views.firsts), size=batch_size)
            return self.sequences(chosen, discount=discount)
        steps = self.rng.integers(views.transition_count, size=batch_size)
        chosen = np.searchsorted(views.transitions_before, steps, side="right") - 1
        firsts, ends = views.firsts[chosen], views.lasts[chosen]
        return cut_sequences(self.table, firsts, steps + chosen, ends, length, discount)

    @cached_property
    def episode_returns(self) -> NDArray[np.float32]:
        """The undiscounted return of each episode."""
        return np.add.reduceat(self.table.rewards, self._episode_views.firsts)

    @property
    def first_rows(self) -> NDArray[np.int64]:
        """The row of `table` at which each episode starts."""
        return self._episode_views.firsts

    def sample_transition_batch(self, batch_size: int) -> TransitionMiniBatch:
        """As d3rlpy's, but drawn in one go and with the data set's own generator."""
        return mini_batch(self.table.sample(self.rng, batch_size, self._n_steps, self._discount))

    def _draw_sample(self) -> Sample:
        rng = np.random.default_rng(named_seed("standardisation", self._seed))
        return self.table.sample_observations(rng)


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
        self.lasts = np.flatnonzero(table.following < 0)
        self.firsts = np.concatenate([[0], self.lasts[:-1] + 1])
        self.transitions_before = self.firsts - np.arange(len(self.firsts))

    @cached_property
    def episodes(self) -> Sequence[EpisodeBase]:
        table, episodes = self._table, []
        for first, last in zip(self.firsts, self.lasts, strict=True):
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
        episode = int(np.searchsorted(self.transitions_before, index, side="right")) - 1
        return self.episodes[episode], index - int(self.transitions_before[episode])

    def append(self, episode: EpisodeBase, index: int) -> None:
        raise InputError("This data set is read-only. Join it to another with MixedReplayBuffer.")

"""What a data set and an environment both offer: masked learners, and the models they become."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from d3rlpy import algos
from d3rlpy.base import LearnableConfig
from d3rlpy.models.torch import CategoricalPolicy, DiscreteQFunction
from torch import nn

from arenalab._errors import InputError
from arenalab.learning.masked.factories import (
    MaskedEncoderFactory,
    MaskedQFunction,
    MaskedQFunctionFactory,
    Sample,
    unmasked_head,
)
from arenalab.learning.masked.policies import (
    MaskedBCConfig,
    MaskedBCQConfig,
    MaskedSACConfig,
    is_masked,
)
from arenalab.learning.masked.scorer import Scorer
from arenalab.learning.model import Model
from arenalab.learning.module_file import Trusted
from arenalab.learning.module_model import ModuleModel
from arenalab.learning.network import QNetwork
from arenalab.learning.settings import NetworkSettings
from arenalab.sims.spec import Spec

_STAND_INS: dict[type, type] = {
    algos.DiscreteBCConfig: MaskedBCConfig,
    algos.DiscreteBCQConfig: MaskedBCQConfig,
    algos.DiscreteSACConfig: MaskedSACConfig,
}
_Q_LEARNING = (algos.DQNConfig, algos.DiscreteCQLConfig, algos.NFQConfig)


class MaskedLearners(ABC):
    """Makes learners that score a scenario's legal actions only."""

    game_spec: Spec
    lineage: Mapping[str, Any]
    """What is stored with a model, to say what it learned from."""
    trusted: Trusted | None = None
    """In a run, the code that a module's classes must come from, as they will when it is loaded."""

    def factories(self, **network: Any) -> dict[str, Any]:
        """The `encoder_factory` and `q_func_factory` for a Q-learning algorithm's config.

        `network` takes the keys of `NetworkSettings`, such as `hidden=(256, 128)`.
        """
        return {
            "encoder_factory": self.encoder_factory(NetworkSettings.parse(network, "factories")),
            "q_func_factory": MaskedQFunctionFactory(),
        }

    def config(self, kind: type, network: Mapping[str, Any] | None = None, **config: Any) -> Any:
        """Stands in for `kind(**config)`, where `kind` is one of d3rlpy's discrete configs."""
        masked: Any = _STAND_INS.get(kind, kind)
        known = isinstance(kind, type) and issubclass(masked, (*_Q_LEARNING, *_STAND_INS.values()))
        if not known:
            raise InputError(
                f"{getattr(kind, '__name__', kind)} cannot be masked. These can: DQNConfig, "
                "DoubleDQNConfig, NFQConfig, DiscreteCQLConfig, DiscreteBCConfig, "
                "DiscreteBCQConfig and DiscreteSACConfig."
            )
        factories = self.factories(**(network or {}))
        encoder = factories["encoder_factory"]
        factories |= {"actor_encoder_factory": encoder, "critic_encoder_factory": encoder}
        fields = masked.__dataclass_fields__
        made: LearnableConfig = masked(
            **{name: factory for name, factory in factories.items() if name in fields} | config
        )
        if made.observation_scaler is not None:
            raise InputError("An observation_scaler would scale the ids. Leave it out.")
        return made

    def network(self, **shape: Any) -> Scorer:
        """A new torch module that maps observations to a score for each entry of their `legal`."""
        encoder = self.encoder_factory(NetworkSettings.parse(shape, "network")).create(())
        return Scorer(encoder.network, encoder.widths)

    def model(self, learner: "algos.QLearningAlgoBase[Any, Any] | nn.Module") -> Model:
        """The greedy player of a trained d3rlpy algorithm, or of a torch module."""
        if isinstance(learner, Scorer):
            return Model(self.game_spec, [learner.network], {"learner": "torch"}, self.lineage)
        if isinstance(learner, nn.Module):
            return ModuleModel.of(learner, self.game_spec, self.lineage, self.trusted)
        name = type(learner).__name__
        if not isinstance(learner, algos.QLearningAlgoBase):
            raise InputError(
                f"A {name} cannot become a model. Give a d3rlpy algorithm, or a torch module "
                "that scores the actions."
            )
        if learner.impl is None:
            raise InputError(f"This {name} has not been trained: call its fit first.")
        groups = learner.impl.modules.get_torch_modules()
        for head in (module for group in groups.values() for module in group.modules()):
            if (isinstance(head, CategoricalPolicy) and not is_masked(head)) or (
                isinstance(head, DiscreteQFunction) and not isinstance(head, MaskedQFunction)
            ):
                raise unmasked_head(f"This {name}")
        # BCQ acts by both, and a model expects its cloned policy last.
        acting = ["policy"] if "policy" in groups else ["q_funcs", "imitator"]
        networks = [
            module
            for group in acting
            if group in groups
            for module in groups[group].modules()
            if isinstance(module, QNetwork)
        ]
        if not networks:
            raise unmasked_head(f"This {name}")
        config = {"learner": learner.config.get_type(), **learner.config.serialize_to_dict()}
        return Model(self.game_spec, networks, config, self.lineage)

    def encoder_factory(self, shape: NetworkSettings) -> MaskedEncoderFactory:
        """The factory of networks of this shape, standardised as the shape asks."""
        return MaskedEncoderFactory.of(self.game_spec, shape, self._sample)

    @cached_property
    def _sample(self) -> Sample:
        return self._draw_sample()

    @abstractmethod
    def _draw_sample(self) -> Sample:
        """The features and values of enough observations to tell their means and spreads."""

"""The encoder, Q-function and optimiser that d3rlpy's algorithms are built from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import torch
from d3rlpy.models.encoders import EncoderFactory, register_encoder_factory
from d3rlpy.models.q_functions import QFunctionFactory, register_q_func_factory
from d3rlpy.models.torch import (
    DiscreteMeanQFunctionForwarder,
    DiscreteQFunction,
    DiscreteQFunctionForwarder,
    Encoder,
)
from d3rlpy.models.torch.q_functions.base import QFunctionOutput
from d3rlpy.models.torch.q_functions.utility import compute_reduce
from d3rlpy.optimizers.optimizers import OptimizerFactory, register_optimizer_factory
from d3rlpy.types import Shape, TorchObservation
from numpy.typing import NDArray
from torch import Tensor, nn

from arenalab._errors import InputError
from arenalab.learning.masked.scorer import Scorer
from arenalab.learning.network import td_loss
from arenalab.learning.networks import build_network
from arenalab.learning.settings import NetworkSettings
from arenalab.sims.spec import Spec, Vocabulary

# d3rlpy prints and stores its factories as JSON, so they name a vocabulary instead of holding it.
_VOCABULARIES: dict[str, Vocabulary] = {}

Sample = tuple[NDArray[np.integer], NDArray[np.floating]]
"""The features and values of some observations."""


def unmasked_head(algorithm: str) -> InputError:
    """The refusal of an algorithm that could choose an illegal action."""
    return InputError(
        f"{algorithm} has a head that ignores the legal actions. Make its config with the data "
        "set's config(), as in data.config(d3rlpy.algos.DiscreteBCQConfig)."
    )


class MaskedEncoder(Scorer, Encoder):
    """Encodes an observation as the scores of its legal actions. Masked heads call `score`."""

    def forward(self, x: TorchObservation) -> Tensor:
        """d3rlpy calls this to measure the output, and to train a layer that knows no mask."""
        if torch.is_grad_enabled():
            raise unmasked_head("This algorithm")
        return self.score(x)


@dataclass
class MaskedEncoderFactory(EncoderFactory):
    """Makes a `QNetwork`."""

    vocabulary_id: str = ""
    network: dict[str, Any] = field(default_factory=dict)
    widths: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        # No field, so it is not stored: a saved algorithm's weights hold its standardisation.
        self._sample: Sample | None = None

    @classmethod
    def of(cls, spec: Spec, settings: NetworkSettings, sample: Sample) -> Self:
        """The factory of networks with this shape, standardised by the sample."""
        _VOCABULARIES[spec.vocabulary.id] = spec.vocabulary
        widths = [spec.max_features, spec.max_features, spec.max_legal]
        factory = cls(spec.vocabulary.id, settings.network().model_dump(mode="json"), widths)
        factory._sample = sample
        return factory

    def create(self, observation_shape: Shape) -> MaskedEncoder:
        if self.vocabulary_id not in _VOCABULARIES:
            raise InputError("Load the data set that this algorithm was made for first.")
        shape = NetworkSettings.parse(self.network, "encoder_factory")
        network = build_network(_VOCABULARIES[self.vocabulary_id], shape)
        if self._sample is not None:
            network.calibrate(*self._sample)
        return MaskedEncoder(network, self.widths)

    @staticmethod
    def get_type() -> str:
        return "arenalab_masked"


class MaskedQFunction(DiscreteQFunction):
    """Passes on the encoder's scores, where d3rlpy's own would add a layer that knows no mask."""

    def __init__(self, encoder: MaskedEncoder) -> None:
        super().__init__()
        self._encoder = encoder

    def forward(self, x: TorchObservation) -> QFunctionOutput:
        return QFunctionOutput(q_value=self._encoder.score(x), quantiles=None, taus=None)

    @property
    def encoder(self) -> Encoder:
        return self._encoder


@dataclass
class MaskedQFunctionFactory(QFunctionFactory):
    """Makes Q-functions over a `MaskedEncoder`. See `LearnerSettings` for the fields."""

    huber_delta: float = 10.0
    advantage_learning: float = 0.0

    def create_discrete(
        self, encoder: Encoder, hidden_size: int, action_size: int
    ) -> tuple[DiscreteQFunction, DiscreteQFunctionForwarder]:
        if not isinstance(encoder, MaskedEncoder):
            raise InputError("Pass the data set's encoder_factory beside its q_func_factory.")
        q_function = MaskedQFunction(encoder)
        return q_function, _Forwarder(q_function, action_size, self)

    @staticmethod
    def get_type() -> str:
        return "arenalab_masked"


class _Forwarder(DiscreteMeanQFunctionForwarder):
    """d3rlpy fixes Huber's delta at 1, which learns a win-or-lose reward's median, not its mean."""

    def __init__(self, q_function: Any, action_size: int, loss: MaskedQFunctionFactory) -> None:
        super().__init__(q_function, action_size)
        self._loss = loss

    def compute_error(
        self,
        observations: TorchObservation,
        actions: Tensor,
        rewards: Tensor,
        target: Tensor,
        terminals: Tensor,
        gamma: float | Tensor = 0.99,
        reduction: str = "mean",
    ) -> Tensor:
        errors = td_loss(
            self.compute_expected_q(observations),
            actions.view(-1, 1),
            rewards + gamma * target * (1 - terminals),
            self._loss.huber_delta,
            self._loss.advantage_learning,
        )
        return compute_reduce(errors, reduction)


@dataclass
class FusedAdamFactory(OptimizerFactory):
    """Adam in one pass over the weights, which matters with tables of thousands of terms."""

    eps: float = 1e-8

    def create_optimizer(
        self, named_modules: Iterable[tuple[str, nn.Module]], lr: float
    ) -> torch.optim.Optimizer:
        weights = [w for _, module in named_modules for w in module.parameters(recurse=False)]
        return torch.optim.Adam(weights, lr=lr, eps=self.eps, fused=True)

    @staticmethod
    def get_type() -> str:
        return "arenalab_fused_adam"


register_encoder_factory(MaskedEncoderFactory)
register_q_func_factory(MaskedQFunctionFactory)
register_optimizer_factory(FusedAdamFactory)

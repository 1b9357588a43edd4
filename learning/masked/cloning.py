"""Masked behaviour cloning. d3rlpy's own bypasses the Q-function factory, and so the mask."""

from dataclasses import dataclass

from d3rlpy.algos import DiscreteBC, DiscreteBCConfig
from d3rlpy.algos.qlearning.torch.bc_impl import DiscreteBCImpl, DiscreteBCModules
from d3rlpy.base import DeviceArg, register_learnable
from d3rlpy.models.torch import CategoricalPolicy, Encoder
from d3rlpy.types import Shape
from torch import nn


@dataclass
class MaskedBCConfig(DiscreteBCConfig):
    """Maximises the log-probability of the logged action among the legal ones."""

    beta: float = 0.0
    """Must stay 0: d3rlpy's penalty on large logits would fall on the mask."""

    def create(self, device: DeviceArg = False, enable_ddp: bool = False) -> DiscreteBC:
        return _MaskedBC(self, device, enable_ddp)

    @staticmethod
    def get_type() -> str:
        return "arenalab_masked_bc"


class MaskedImitator(CategoricalPolicy):
    """Takes the encoder's scores as its logits."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder, hidden_size=1, action_size=1)
        self.add_module("_fc", nn.Identity())


class _MaskedBC(DiscreteBC):
    def inner_create_impl(self, observation_shape: Shape, action_size: int) -> None:
        config = self._config
        imitator = MaskedImitator(config.encoder_factory.create(observation_shape)).to(self._device)
        optim = config.optim_factory.create(
            imitator.named_modules(), lr=config.learning_rate, compiled=False
        )
        modules = DiscreteBCModules(optim=optim, imitator=imitator)
        self._impl = DiscreteBCImpl(
            observation_shape, action_size, modules, config.beta, False, self._device
        )


register_learnable(MaskedBCConfig)

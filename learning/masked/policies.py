"""Masked BC, BCQ and SAC. d3rlpy builds their policies without the factory that brings the mask."""

from dataclasses import dataclass
from typing import Any

import torch
from d3rlpy.algos import (
    DiscreteBC,
    DiscreteBCConfig,
    DiscreteBCQ,
    DiscreteBCQConfig,
    DiscreteSAC,
    DiscreteSACConfig,
    DQNConfig,
)
from d3rlpy.algos.qlearning.torch.bc_impl import DiscreteBCImpl, DiscreteBCModules
from d3rlpy.algos.qlearning.torch.bcq_impl import DiscreteBCQImpl, DiscreteBCQLoss
from d3rlpy.algos.qlearning.torch.dqn_impl import DoubleDQNImpl
from d3rlpy.algos.qlearning.torch.sac_impl import DiscreteSACImpl
from d3rlpy.base import DeviceArg, register_learnable
from d3rlpy.models.torch import CategoricalPolicy, get_parameter
from d3rlpy.models.torch.imitators import DiscreteImitationLoss
from d3rlpy.torch_utility import TorchMiniBatch
from d3rlpy.types import Shape, TorchObservation
from torch import Tensor, nn
from torch.distributions import Categorical
from torch.nn import functional

from arenalab._errors import InputError
from arenalab.learning.masked.factories import MaskedEncoder
from arenalab.learning.masked.scorer import Scorer
from arenalab.learning.network import ILLEGAL_Q

_TARGET_ENTROPY_SHARE = 0.98  # of the highest possible, as in d3rlpy


@dataclass
class MaskedBCConfig(DiscreteBCConfig):
    """Maximises the log-probability of the logged action among the legal ones."""

    beta: float = 0.0
    """The weight of the mean squared log-probability of the legal actions."""

    def create(self, device: DeviceArg = False, enable_ddp: bool = False) -> DiscreteBC:
        return _MaskedBC(self, device, enable_ddp)

    @staticmethod
    def get_type() -> str:
        return "arenalab_masked_bc"


@dataclass
class MaskedBCQConfig(DiscreteBCQConfig):
    """Q-learning among the legal actions that a cloned policy finds likely enough."""

    share_encoder: bool = False
    """Must stay false, as an encoder's output is already the scores."""

    def create(self, device: DeviceArg = False, enable_ddp: bool = False) -> DiscreteBCQ:
        if self.share_encoder:
            raise InputError("Masked BCQ needs a network for each head: leave share_encoder out.")
        return _MaskedBCQ(self, device, enable_ddp)

    @staticmethod
    def get_type() -> str:
        return "arenalab_masked_bcq"


@dataclass
class MaskedSACConfig(DiscreteSACConfig):
    """Soft actor-critic, whose policy and target entropy cover the legal actions only."""

    def create(self, device: DeviceArg = False, enable_ddp: bool = False) -> DiscreteSAC:
        return _MaskedSAC(self, device, enable_ddp)

    @staticmethod
    def get_type() -> str:
        return "arenalab_masked_sac"


def is_masked(policy: CategoricalPolicy) -> bool:
    """Whether the policy's logits are a network's scores of the legal actions."""
    return isinstance(policy._encoder, Scorer) and isinstance(policy._fc, nn.Identity)


def _mask(policy: CategoricalPolicy) -> CategoricalPolicy:
    """Take the encoder's scores as the logits."""
    encoder = policy._encoder
    if not isinstance(encoder, MaskedEncoder):
        raise InputError("A masked policy needs the data set's encoder_factory.")
    policy.add_module("_encoder", Scorer(encoder.network, encoder.widths))
    policy.add_module("_fc", nn.Identity())
    return policy


def _legal(distribution: Categorical) -> Tensor:
    return torch.gt(distribution.logits, ILLEGAL_Q / 2)


def _imitation_loss(distribution: Categorical, choices: Tensor, beta: float) -> Any:
    """As d3rlpy's, whose penalty on large logits would fall on the mask."""
    imitation = functional.nll_loss(distribution.logits, choices.long().view(-1))
    penalty = beta * distribution.logits[_legal(distribution)].square().mean()
    return DiscreteImitationLoss(
        loss=imitation + penalty, imitation_loss=imitation, regularization_loss=penalty
    )


class _MaskedBCImpl(DiscreteBCImpl):
    def compute_loss(self, obs_t: TorchObservation, act_t: Tensor) -> Any:
        return _imitation_loss(self._modules.imitator(obs_t), act_t, self._beta)


class _MaskedBC(DiscreteBC):
    def inner_create_impl(self, observation_shape: Shape, action_size: int) -> None:
        config = self._config
        encoder = config.encoder_factory.create(observation_shape)
        imitator = _mask(CategoricalPolicy(encoder, hidden_size=1, action_size=1)).to(self._device)
        optim = config.optim_factory.create(
            imitator.named_modules(), lr=config.learning_rate, compiled=False
        )
        modules = DiscreteBCModules(optim=optim, imitator=imitator)
        self._impl = _MaskedBCImpl(
            observation_shape, action_size, modules, config.beta, False, self._device
        )


class _MaskedBCQImpl(DiscreteBCQImpl):
    def compute_loss(self, batch: TorchMiniBatch, q_tpn: Tensor) -> DiscreteBCQLoss:
        td_loss = DoubleDQNImpl.compute_loss(self, batch, q_tpn).loss
        distribution = self._modules.imitator(batch.observations)
        imitation = _imitation_loss(distribution, batch.actions, self._beta).loss
        return DiscreteBCQLoss(loss=td_loss + imitation, td_loss=td_loss, imitator_loss=imitation)


class _MaskedBCQ(DiscreteBCQ):
    def inner_create_impl(self, observation_shape: Shape, action_size: int) -> None:
        super().inner_create_impl(observation_shape, action_size)
        stock: Any = self._impl
        _mask(stock.modules.imitator)
        config = self._config
        self._impl = _MaskedBCQImpl(
            **shared_parts(stock, config),
            action_flexibility=config.action_flexibility,
            beta=config.beta,
        )


class _MaskedSACImpl(DiscreteSACImpl):
    def update_temp(self, dist: Categorical) -> dict[str, Tensor]:
        """d3rlpy's target counts the padding. Out of reach, it makes the temperature soar."""
        modules: Any = self._modules
        with torch.no_grad():
            target = _TARGET_ENTROPY_SHARE * _legal(dist).sum(dim=1).log()
            surplus = -(dist.probs * dist.logits).sum(dim=1) - target
        temperature = get_parameter(modules.log_temp).exp()
        loss = (temperature * surplus).mean()
        modules.temp_optim.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        modules.temp_optim.step()
        return {"temp_loss": loss, "temp": temperature[0][0]}


class _MaskedSAC(DiscreteSAC):
    def inner_create_impl(self, observation_shape: Shape, action_size: int) -> None:
        super().inner_create_impl(observation_shape, action_size)
        stock: Any = self._impl
        _mask(stock.modules.policy)
        self._impl = _MaskedSACImpl(**shared_parts(stock, self._config))


def shared_parts(
    stock: Any, config: DQNConfig | DiscreteBCQConfig | DiscreteSACConfig
) -> dict[str, Any]:
    """The arguments that make another implementation around the networks of d3rlpy's own."""
    return {
        "observation_shape": stock.observation_shape,
        "action_size": stock.action_size,
        "modules": stock.modules,
        "q_func_forwarder": stock._q_func_forwarder,
        "targ_q_func_forwarder": stock._targ_q_func_forwarder,
        "target_update_interval": config.target_update_interval,
        "gamma": config.gamma,
        "compiled": False,
        "device": stock.device,
    }


register_learnable(MaskedBCConfig)
register_learnable(MaskedBCQConfig)
register_learnable(MaskedSACConfig)

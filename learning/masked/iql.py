"""Implicit Q-learning (Kostrikov et al., 2022), which d3rlpy has only for continuous actions."""

import copy
from dataclasses import dataclass

import torch
from d3rlpy.algos import DoubleDQN, DoubleDQNConfig
from d3rlpy.algos.qlearning.torch.dqn_impl import DQNImpl, DQNLoss, DQNModules
from d3rlpy.base import DeviceArg, register_learnable
from d3rlpy.torch_utility import TorchMiniBatch
from d3rlpy.types import Shape, TorchObservation
from torch import Tensor, nn
from torch.nn import functional

from arenalab.learning.masked.factories import MaskedEncoder
from arenalab.learning.masked.policies import shared_parts
from arenalab.learning.masked.scorer import Scorer
from arenalab.learning.network import ILLEGAL_Q

_MOST_WEIGHT = 100.0  # as in the paper


@dataclass
class MaskedIQLConfig(DoubleDQNConfig):
    """Three networks learn together, and none is asked about an action that the logs do not take.

    V(s) is an expectile of the target Q(s, a), Q(s, a) is fitted to r + gamma * V(s'), and the
    policy clones the logs with the weights exp(weight_temp * (Q(s, a) - V(s))).
    """

    expectile: float = 0.7
    weight_temp: float = 3.0

    def create(self, device: DeviceArg = False, enable_ddp: bool = False) -> DoubleDQN:
        return _MaskedIQL(self, device, enable_ddp)

    @staticmethod
    def get_type() -> str:
        return "arenalab_masked_iql"


@dataclass(frozen=True)
class _Modules(DQNModules):
    value: Scorer
    policy: Scorer


@dataclass(frozen=True)
class _Loss(DQNLoss):
    td_loss: Tensor
    value_loss: Tensor
    actor_loss: Tensor


class _MaskedIQLImpl(DQNImpl):
    _modules: _Modules
    config: MaskedIQLConfig

    def compute_target(self, batch: TorchMiniBatch) -> Tensor:
        with torch.no_grad():
            return self._state_values(batch.next_observations)

    def compute_loss(self, batch: TorchMiniBatch, q_tpn: Tensor) -> _Loss:
        seen, taken = batch.observations, batch.actions.long()
        td_loss = super().compute_loss(batch, q_tpn).loss
        with torch.no_grad():
            target = self._targ_q_func_forwarder.compute_expected_q(seen).gather(1, taken)
        advantages = (target - self._state_values(seen))[:, 0]
        sides = torch.where(advantages > 0, self.config.expectile, 1 - self.config.expectile)
        value_loss = (sides * advantages.square()).mean()
        weights = (self.config.weight_temp * advantages.detach()).exp().clamp(max=_MOST_WEIGHT)
        errors = functional.cross_entropy(self._modules.policy(seen), taken[:, 0], reduction="none")
        actor_loss = (weights * errors).mean()
        return _Loss(td_loss + value_loss + actor_loss, td_loss, value_loss, actor_loss)

    def inner_predict_best_action(self, x: TorchObservation) -> Tensor:
        return self._modules.policy.score(x).argmax(dim=1)

    def _state_values(self, seen: TorchObservation) -> Tensor:
        """A network scores each legal action, so V is the mean of those scores."""
        scores = self._modules.value.score(seen)
        legal = scores > ILLEGAL_Q / 2
        return (scores * legal).sum(dim=1, keepdim=True) / legal.sum(1, keepdim=True).clamp(min=1)


class _MaskedIQL(DoubleDQN):
    _config: MaskedIQLConfig

    def inner_create_impl(self, observation_shape: Shape, action_size: int) -> None:
        super().inner_create_impl(observation_shape, action_size)
        config, stock = self._config, self._impl
        assert stock is not None
        encoder = config.encoder_factory.create(observation_shape)
        assert isinstance(encoder, MaskedEncoder)
        value = Scorer(encoder.network, encoder.widths).to(self._device)
        policy, q_funcs = copy.deepcopy(value), stock.q_function
        optim = config.optim_factory.create(
            nn.ModuleList([q_funcs, value, policy]).named_modules(), config.learning_rate, False
        )
        modules = _Modules(q_funcs, stock._modules.targ_q_funcs, optim, value, policy)
        parts = shared_parts(stock, config)
        parts["modules"] = modules
        self._impl = impl = _MaskedIQLImpl(**parts)
        impl.config = config


register_learnable(MaskedIQLConfig)

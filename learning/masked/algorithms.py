"""The d3rlpy algorithms that `OfflineSettings` describe."""

from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import torch
from d3rlpy.algos import DiscreteCQLConfig, DoubleDQNConfig, QLearningAlgoBase
from d3rlpy.ope import DiscreteFQE, FQEConfig
from d3rlpy.optimizers import OptimizerWrapper
from d3rlpy.torch_utility import TorchMiniBatch

from arenalab.learning.masked.buffer import MaskedDataset
from arenalab.learning.masked.factories import (
    FusedAdamFactory,
    MaskedQFunctionFactory,
)
from arenalab.learning.masked.iql import MaskedIQLConfig
from arenalab.learning.masked.policies import MaskedBCConfig, MaskedBCQConfig, MaskedSACConfig
from arenalab.learning.masked.scorer import SharedObservations
from arenalab.learning.settings import OfflineSettings
from arenalab.learning.transitions import Batch

Algorithm: TypeAlias = QLearningAlgoBase[Any, Any]

# A value travels one action back with each copy, and fights are tens of actions long.
_FQE_TARGET_INTERVAL = 10
_BCQ_LOGIT_PENALTY = 0.01  # d3rlpy's 0.5 keeps the cloned policy too flat to rule anything out


def build_learner(dataset: MaskedDataset, settings: OfflineSettings, device: str) -> Algorithm:
    """An untrained `settings.algorithm`."""
    shared = _shared_config(dataset, settings)
    # BCQ and IQL never correct the value of an action that the logs do not take. Lowering targets
    # by the gap to such an action drags the values down without end.
    widening = 0 if settings.algorithm in ("bcq", "iql") else settings.advantage_learning
    q_learning: dict[str, Any] = {
        "q_func_factory": MaskedQFunctionFactory(
            huber_delta=settings.huber_delta, advantage_learning=widening
        ),
        "target_update_interval": settings.target_interval,
    }
    learner: Algorithm
    match settings.algorithm:
        case "bc":
            learner = MaskedBCConfig(**shared).create(device)
        case "dqn":
            learner = DoubleDQNConfig(**shared, **q_learning).create(device)
        case "cql":
            learner = DiscreteCQLConfig(**shared, **q_learning, alpha=settings.alpha).create(device)
        case "bcq":
            config = MaskedBCQConfig(**shared, **q_learning, beta=_BCQ_LOGIT_PENALTY)
            learner = config.create(device)
        case "iql":
            learner = MaskedIQLConfig(
                **shared, **q_learning, expectile=settings.expectile, weight_temp=settings.beta
            ).create(device)
        case "sac":
            return _build_sac(dataset, settings, q_learning, device)
    return _built(learner, dataset)


def update(algorithm: Algorithm, batch: Batch) -> dict[str, float]:
    """`algorithm.update`, less its copies of the observations and its repeated passes over them."""
    impl: Any = algorithm.impl

    def column(array: Any) -> torch.Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=impl.device)[:, None]

    tensors = TorchMiniBatch(
        observations=SharedObservations(batch.observations),
        actions=column(batch.choices),
        rewards=(rewards := column(batch.returns)),
        next_observations=SharedObservations(batch.next_observations),
        next_actions=column(batch.next_choices),
        returns_to_go=torch.zeros_like(rewards),
        terminals=column(batch.terminated),
        intervals=column(batch.lengths),
        device=impl.device,
    )
    losses: dict[str, float] = impl.update(tensors, algorithm.grad_step)
    algorithm.set_grad_step(algorithm.grad_step + 1)
    return losses


def optimizer_of(algorithm: Algorithm) -> torch.optim.Optimizer:
    """The one optimiser of an algorithm that was built here."""
    modules: Any = algorithm.impl.modules  # type: ignore[union-attr]
    wrapper = modules.critic_optim if hasattr(modules, "critic_optim") else modules.optim
    optimizer: torch.optim.Optimizer = wrapper.optim
    return optimizer


def build_evaluator(
    learner: Algorithm, dataset: MaskedDataset, settings: OfflineSettings, device: str
) -> Algorithm:
    """An untrained fitted-Q evaluator of the learner's greedy policy."""
    squared_error = MaskedQFunctionFactory(huber_delta=float(np.finfo(np.float32).max))
    config = FQEConfig(
        **_shared_config(dataset, settings),
        q_func_factory=squared_error,
        target_update_interval=_FQE_TARGET_INTERVAL,
    )
    return _built(DiscreteFQE(learner, config, device), dataset)


class _SharedOptimizer(OptimizerWrapper):
    """Drops all gradients before each step, which then moves only the networks of its loss."""

    def zero_grad(self) -> None:
        self.optim.zero_grad(set_to_none=True)


def _build_sac(
    dataset: MaskedDataset, settings: OfflineSettings, q_learning: dict[str, Any], device: str
) -> Algorithm:
    """At a fixed temperature, and with one optimiser for checkpoints and annealing to act on."""
    shared = _shared_config(dataset, settings)
    encoder = shared.pop("encoder_factory")
    config = MaskedSACConfig(
        actor_encoder_factory=encoder,
        critic_encoder_factory=encoder,
        critic_optim_factory=shared.pop("optim_factory"),
        critic_learning_rate=shared.pop("learning_rate"),
        initial_temperature=settings.alpha,
        temp_learning_rate=0,
        **shared,
        **q_learning,
    )
    learner = _built(config.create(device), dataset)
    impl: Any = learner.impl
    optimizer = optimizer_of(learner)
    optimizer.add_param_group({"params": list(impl.modules.policy.parameters())})
    both = _SharedOptimizer(list(impl.modules.policy.parameters()), optimizer, compiled=False)
    impl._modules = replace(impl.modules, actor_optim=both, critic_optim=both)
    return learner


def _shared_config(dataset: MaskedDataset, settings: OfflineSettings) -> dict[str, Any]:
    return {
        "encoder_factory": dataset.encoder_factory(settings),
        "optim_factory": FusedAdamFactory(eps=settings.adam_epsilon),
        "batch_size": settings.batch_size,
        "learning_rate": settings.learning_rate,
        "gamma": settings.discount,
    }


def _built(algorithm: Algorithm, dataset: MaskedDataset) -> Algorithm:
    info = dataset.dataset_info
    algorithm.create_impl(info.observation_signature.shape, info.action_size)
    return algorithm

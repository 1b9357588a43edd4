"""The d3rlpy algorithms that `OfflineSettings` describe."""

from typing import Any, TypeAlias

import numpy as np
from d3rlpy.algos import DiscreteCQLConfig, DoubleDQNConfig, QLearningAlgoBase
from d3rlpy.ope import DiscreteFQE, FQEConfig

from arenalab.learning.masked.buffer import MaskedDataset
from arenalab.learning.masked.cloning import MaskedBCConfig
from arenalab.learning.masked.factories import (
    FusedAdamFactory,
    MaskedEncoderFactory,
    MaskedQFunctionFactory,
)
from arenalab.learning.network import QNetwork
from arenalab.learning.settings import OfflineSettings

Algorithm: TypeAlias = QLearningAlgoBase[Any, Any]

# A value travels one action back with each copy, and fights are tens of actions long.
_FQE_TARGET_INTERVAL = 10


def build_learner(dataset: MaskedDataset, settings: OfflineSettings, device: str) -> Algorithm:
    """An untrained `settings.algorithm`."""
    shared = _shared_config(dataset, settings)
    q_learning: dict[str, Any] = {
        "q_func_factory": MaskedQFunctionFactory(
            huber_delta=settings.huber_delta, advantage_learning=settings.advantage_learning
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
    return _built(learner, dataset)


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


def _shared_config(dataset: MaskedDataset, settings: OfflineSettings) -> dict[str, Any]:
    return {
        "encoder_factory": MaskedEncoderFactory.of(dataset.spec.vocabulary, settings),
        "optim_factory": FusedAdamFactory(eps=settings.adam_epsilon),
        "batch_size": settings.batch_size,
        "learning_rate": settings.learning_rate,
        "gamma": settings.discount,
    }


def _built(algorithm: Algorithm, dataset: MaskedDataset) -> Algorithm:
    info = dataset.dataset_info
    algorithm.create_impl(info.observation_signature.shape, info.action_size)
    sample = dataset.table.sample_observations(dataset.rng)
    for group in algorithm.impl.modules.get_torch_modules().values():  # type: ignore[union-attr]
        for module in group.modules():
            if isinstance(module, QNetwork):
                module.calibrate(*sample)
    return algorithm

"""Offline training on logged episodes, and fitted-Q evaluation of the result."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from arenalab.learning.annealing import Annealing
from arenalab.learning.checkpoint import CHECKPOINTS, Checkpoint
from arenalab.learning.dataset import build_dataset
from arenalab.learning.masked.algorithms import (
    Algorithm,
    build_evaluator,
    build_learner,
    optimizer_of,
    update,
)
from arenalab.learning.masked.buffer import MaskedDataset
from arenalab.learning.model import BCQ_KEY, Model
from arenalab.learning.runtime import training_on
from arenalab.learning.settings import OfflineSettings
from arenalab.learning.shrinkage import shrink_features
from arenalab.learning.training import (
    CURVE_POINTS,
    EVALUATED_POINTS,
    Curve,
    Monitor,
    Progress,
    Training,
    crosses_interval,
)
from arenalab.learning.transitions import Batch
from arenalab.learning.warm_start import WarmStart
from arenalab.sims.episodes import Episodes
from arenalab.sims.spec import Spec

_MOST_FIRST_OBSERVATIONS = 20_000
_LOSSES = ("loss", "td_loss", "conservative_loss", "value_loss", "critic_loss", "actor_loss")


def train_offline(
    spec: Spec,
    episodes: Iterable[Episodes],
    settings: OfflineSettings,
    *,
    seed: int,
    start: Model | None = None,
    progress: Progress | None = None,
    monitor: Monitor | None = None,
    checkpoint: Path | None = None,
) -> Training:
    """Train `settings.algorithm` with d3rlpy, then estimate its return if `fqe_updates` asks.

    `start` gives the first weights and the architecture, and may be of another scenario.
    A `checkpoint` of the same settings, seed, start and data is resumed; fitted-Q evaluation
    restarts. The caller applies `settings.best_share`, as it records what was learned from.
    """
    warm = WarmStart(start, spec) if start else None
    if warm:
        settings = warm.shaped(settings)

    def report(done: int) -> None:
        if progress:
            progress(done, settings.updates + settings.fqe_updates)

    with training_on(settings, seed) as device:
        dataset = build_dataset(spec, episodes, seed=seed)
        learner = _Trainer(build_learner(dataset, settings, device), settings, settings.updates)
        config = {"learner": "offline", "seed": seed, **settings.in_use()}
        identity: dict[str, Any]
        identity = {"config": config, "data": checkpoint and dataset.table.checksum()}
        if warm:
            warm.copy_into(learner)
            identity["start"] = warm.checksum()
        curve = Curve(monitor)
        saved = Checkpoint(checkpoint, identity, learner, learner.optimizer, dataset.rng, curve)
        if extras := saved.restore():
            learner.algorithm.set_grad_step(int(extras["updates"]))

        for done in range(learner.algorithm.grad_step + 1, settings.updates + 1):
            batch = dataset.table.sample(
                dataset.rng, settings.batch_size, settings.n_steps, settings.discount
            )
            if settings.zero_rewards:
                batch.returns[:] = 0
            curve.record(learner.update(batch))
            if crosses_interval(done - 1, done, settings.updates, CURVE_POINTS):
                due = monitor and crosses_interval(
                    done - 1, done, settings.updates, EVALUATED_POINTS
                )
                curve.close_point(done, dataset.model(learner.algorithm) if due else None)
                if crosses_interval(done - 1, done, settings.updates, CHECKPOINTS):
                    saved.save(updates=torch.tensor(done))
                report(done)
        learner.finish()
        model = dataset.model(learner.algorithm)
        model.config = config | {key: model.config[key] for key in {BCQ_KEY} & set(model.config)}

        estimate = None
        if settings.fqe_updates:
            evaluator = build_evaluator(learner.algorithm, dataset, settings, device)
            estimate = _estimate_return(evaluator, dataset, settings, curve, report)
        saved.discard()
        return Training(model, curve.points, estimate)


class _Trainer(nn.Module):
    """Drives an algorithm in place of its `fit`, which cannot resume and always prints."""

    def __init__(self, algorithm: Algorithm, settings: OfflineSettings, updates: int) -> None:
        super().__init__()
        modules = algorithm.impl.modules  # type: ignore[union-attr]
        self.algorithm = algorithm
        self.parts = nn.ModuleDict(modules.get_torch_modules())
        # Shrinking keeps values from fitting luck. A cloned policy has none to fit, and only loses.
        self._shrunk = [part for name, part in self.parts.items() if name not in _cloned(settings)]
        self.annealing = Annealing(self.parts, settings)
        self.optimizer = optimizer_of(algorithm)
        self._settings = settings
        self._updates = updates

    def update(self, batch: Batch) -> dict[str, float]:
        losses = update(self.algorithm, batch)
        done = self.algorithm.grad_step
        shrink_features(nn.ModuleList(self._shrunk), self.optimizer, self._settings, done)
        self.annealing.after_update(self.parts, self.optimizer, done, done / self._updates)
        return {name: losses[name] for name in _LOSSES if name in losses}

    def finish(self) -> None:
        self.annealing.finish(self.parts)


def _cloned(settings: OfflineSettings) -> set[str]:
    """The names of the algorithm's parts that clone the logs beside a Q-network."""
    return {"iql": {"policy"}, "bcq": {"imitator"}}.get(settings.algorithm, set())


def _estimate_return(
    evaluator: Algorithm,
    dataset: MaskedDataset,
    settings: OfflineSettings,
    curve: Curve,
    report: Callable[[int], None],
) -> float:
    """Fit Q(s, a) = r + discount * Q(s', policy(s')), and average it over the starts."""
    trainer = _Trainer(evaluator, settings, settings.fqe_updates)
    for done in range(1, settings.fqe_updates + 1):
        # Longer returns would measure the players of the logs, and not the policy.
        batch = dataset.table.sample(dataset.rng, settings.batch_size, 1, settings.discount)
        curve.record({"fqe_loss": trainer.update(batch)["loss"]})
        if crosses_interval(done - 1, done, settings.fqe_updates, CURVE_POINTS):
            curve.close_point(done)
            report(settings.updates + done)
    trainer.finish()
    rows = dataset.rng.permutation(dataset.first_rows)[:_MOST_FIRST_OBSERVATIONS]
    seen: Any = list(dataset.table.observations_at(rows))
    return float(np.mean(evaluator.predict_value(seen, evaluator.predict(seen))))

"""Training with a researcher's own algorithm, so that its model is stored like any other."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from arenalab._errors import InputError
from arenalab.learning.logs import read_logs
from arenalab.learning.masked.buffer import MaskedDataset
from arenalab.learning.masked.learners import MaskedLearners
from arenalab.learning.model import Model
from arenalab.learning.model_file import BCQ_KEY
from arenalab.learning.module_file import Trusted
from arenalab.learning.own_games import RecordedGames
from arenalab.learning.runtime import training_on
from arenalab.learning.settings import LearnerSettings, OfflineSettings, OnlineSettings
from arenalab.learning.training import Curve, Monitor, Progress, Training, crosses_interval
from arenalab.sims.episodes import Episodes
from arenalab.sims.rollout import EpisodeLog
from arenalab.sims.simulator import Scenario
from arenalab.sims.spec import Spec
from arenalab.sims.user_failures import UserCodeError, blaming, definition

_PROGRESS_POINTS = 1000


class _Charted(MaskedLearners):
    """What an algorithm is handed also takes the points of its curve."""

    curve: Curve
    report: Callable[[int], None]
    last_step = 0

    def log(self, step: int, policy: Any = None, **metrics: Any) -> None:
        """Add a point to the curve. Given the `policy` so far, its win rate is measured too."""
        if not (isinstance(step, Integral) and step > self.last_step):
            raise InputError(f"log needs a whole step above {self.last_step}, not {step!r}.")
        self.last_step = int(step)
        self.curve.record({name: float(value) for name, value in metrics.items()})
        self.curve.close_point(self.last_step, None if policy is None else self.stored(policy))
        self.report(self.last_step)

    def stored(self, policy: Any) -> Model:
        """The model of a torch module, a d3rlpy algorithm or a model."""
        return policy if isinstance(policy, Model) else self.model(policy)


class TrainingData(MaskedDataset, _Charted):
    """What an offline algorithm is handed."""


class TrainingGames(RecordedGames, _Charted):
    """What an online algorithm is handed."""


@dataclass(frozen=True)
class OwnTraining:
    """One call of `algorithm(data or games, seed, settings)`, with torch seeded."""

    algorithm: Callable[[Any, int, dict[str, Any]], Any]
    trusted: Trusted
    options: Mapping[str, Any]
    """They join the settings."""
    seed: int
    monitor: Monitor
    progress: Progress

    def offline(
        self, spec: Spec, episodes: Iterable[Episodes], settings: OfflineSettings
    ) -> Training:
        """Train on these episodes."""
        table = read_logs(spec, episodes)
        if settings.zero_rewards:
            table.rewards[:] = 0
        spans: dict[str, Any] = {"n_steps": settings.n_steps, "discount": settings.discount}
        data = TrainingData(spec, table, **spans, seed=self.seed, lineage={})
        data.report = lambda step: self.progress(min(step, settings.updates), settings.updates)
        return self._train(data, settings, lambda: settings.updates)

    def online(
        self,
        scenario: Scenario,
        settings: OnlineSettings,
        seeds: Iterable[int],
        log: EpisodeLog | None,
    ) -> tuple[Training, int]:
        """Train by playing these seeds. Also returns the number of actions that it took."""
        shown = 0

        def report(steps: int) -> None:
            nonlocal shown
            if crosses_interval(shown, steps, settings.steps, _PROGRESS_POINTS):
                self.progress(shown := steps, max(steps + 1, settings.steps))

        with closing(TrainingGames(scenario, settings.actors, seeds, log, report)) as games:
            games.report = lambda _: None
            training = self._train(games, settings, lambda: games.steps)
            if not games.steps:
                raise UserCodeError(f"took no step in its games{definition(self.algorithm)}")
            games.flush()
            return training, games.steps

    def _train(
        self, given: _Charted, settings: LearnerSettings, last_step: Callable[[], int]
    ) -> Training:
        given.curve, given.trusted = Curve(self.monitor), self.trusted
        with training_on(settings, self.seed) as device, blaming(self.algorithm):
            keys = settings.model_dump(mode="json") | {"device": device, **self.options}
            policy = self.algorithm(given, self.seed, dict(keys))
            if policy is None:
                raise UserCodeError(
                    f"returned nothing, and must return its policy{definition(self.algorithm)}"
                )
            try:
                model = given.stored(policy)
            except UserCodeError as error:
                raise UserCodeError(f"{error}{definition(self.algorithm)}") from None
            config = {"learner": "own", "seed": self.seed, **keys}
            # A BCQ model plays by a key of the config that it came with.
            kept = {key: model.config[key] for key in {BCQ_KEY} & model.config.keys()}
            model.config = json.loads(json.dumps(config | kept, default=str))
            if given.last_step < last_step():
                given.log(last_step(), model)
        return Training(model, given.curve.points)

"""The games that a researcher's own online algorithm plays."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from arenalab._errors import InputError
from arenalab.learning.masked.factories import Sample
from arenalab.learning.masked.learners import MaskedLearners
from arenalab.learning.masked.online import random_sample
from arenalab.learning.module_play import as_tensors
from arenalab.sims.environments import GameVectorEnv, Info, Observation
from arenalab.sims.recorder import Recorder
from arenalab.sims.rollout import EpisodeLog
from arenalab.sims.simulator import Scenario, Step

_ROWS_PER_CHUNK = 50_000


class RecordedGames(GameVectorEnv, MaskedLearners):
    """A strict vector environment that plays the given seeds in turn, and logs what ends."""

    def __init__(
        self,
        scenario: Scenario,
        size: int,
        seeds: Iterable[int],
        log: EpisodeLog | None,
        report: Callable[[int], None],
    ) -> None:
        super().__init__(scenario, size, strict=True)
        self.lineage = {}
        self.steps = 0
        """Actions taken so far, in all games."""
        self._seeds, self._log, self._report = iter(seeds), log, report
        self._recorder = Recorder(self._simulator)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start every game on the run's next training seeds, which `seed` does not change."""
        self.flush()
        self._recorder = Recorder(self._simulator)
        return super().reset(seed=list(map(self._seed_for, range(self.num_envs))), options=options)

    def restore(self, index: int, snapshot: bytes) -> Observation:
        """Refused while episodes are logged, as one that jumps would not replay."""
        if self._log:
            raise InputError("To restore games, set log_episodes = false for this learner.")
        return super().restore(index, snapshot)

    def tensors(self, observations: Observation) -> tuple[Tensor, ...]:
        """The observations as a network takes them."""
        return as_tensors((observations["features"], observations["values"], observations["legal"]))

    def flush(self) -> None:
        """Log the episodes that have ended."""
        if self._log and self._recorder.finished_rows:
            self._log(self._recorder.drain())

    def _seed_for(self, slot: int) -> int:
        return next(self._seeds)

    def _advance(self, actions: NDArray[Any]) -> Step:
        before, step = self._simulator.observations, super()._advance(actions)
        self.steps += int(before.running.sum())
        self._report(self.steps)
        if self._log:
            # The seeds rise, so they number the episodes.
            self._recorder.record(self._simulator.seeds, before, actions.astype(np.int64), step)
            if self._recorder.finished_rows >= _ROWS_PER_CHUNK:
                self.flush()
        return step

    def _draw_sample(self) -> Sample:
        return random_sample(self._simulator.scenario)

"""Playing a stream of seeds through a batch of slots."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice

import numpy as np

from arenalab.sims.episodes import Episodes
from arenalab.sims.recorder import Recorder
from arenalab.sims.simulator import Integers, Observations, Policy, Simulator, Step

EpisodeLog = Callable[[Episodes], None]

_ROWS_PER_CHUNK = 50_000


class Rollout:
    """Keeps every slot busy until the seeds run out, and hands whole episodes to `log`."""

    def __init__(
        self, simulator: Simulator, seeds: Iterable[int], log: EpisodeLog | None = None
    ) -> None:
        self.simulator = simulator
        self._seeds = iter(seeds)
        self._log = log
        self._recorder = Recorder(simulator)
        self._episodes = np.zeros(simulator.size, np.int64)
        self.episodes_started = 0
        self._refill(np.arange(simulator.size))

    @property
    def observations(self) -> Observations:
        """What to act on next: where an episode has ended, the start of the following one."""
        return self.simulator.observations

    def step(self, actions: Integers) -> Step:
        """Act in every running slot. The result holds true last observations, not resets."""
        before = self.observations
        step = self.simulator.step(actions)
        if self._log is not None:
            self._recorder.record(self._episodes, before, actions, step)
            if self._recorder.finished_rows >= _ROWS_PER_CHUNK:
                self.flush()
        self._refill((step.terminated | step.truncated).nonzero()[0])
        return step

    def flush(self) -> None:
        """Log the episodes that have ended since the last chunk."""
        if self._log is not None and self._recorder.finished_rows:
            self._log(self._recorder.drain())

    def _refill(self, slots: Integers) -> None:
        seeds = list(islice(self._seeds, len(slots)))
        if seeds:
            slots = slots[: len(seeds)]
            self._episodes[slots] = self.episodes_started + np.arange(len(seeds))
            self.episodes_started += len(seeds)
            self.simulator.reset(slots, seeds)


def play(simulator: Simulator, policy: Policy, seeds: Iterable[int], log: EpisodeLog) -> None:
    """Play one episode for each seed, and log them in chunks of bounded size."""
    if simulator.size > 1 and getattr(policy, "plays_alone", False):
        with simulator.scenario.open(1) as single:
            play(single, policy, seeds, log)
        return
    rollout = Rollout(simulator, seeds, log)
    seen = rollout.observations
    while seen.running.any():
        actions = policy(seen)
        rewards = rollout.step(actions).rewards
        seen = replace(rollout.observations, last_step=(actions, rewards))
    rollout.flush()

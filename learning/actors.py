"""The games that an online learner plays."""

from collections.abc import Iterable

import numpy as np

from arenalab._errors import InputError
from arenalab.learning.focus import Focus
from arenalab.learning.settings import OnlineSettings
from arenalab.learning.transitions import Replay, Transitions
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import EpisodeLog, Rollout
from arenalab.sims.seeds import uniform
from arenalab.sims.simulator import Integers, Simulator, Step

_EXPLORE_SALT = 1 << 19


class Actors:
    """The running games, and the actions that a checkpoint stores."""

    def __init__(
        self,
        simulator: Simulator,
        settings: OnlineSettings,
        seeds: Iterable[int],
        log: EpisodeLog | None,
    ) -> None:
        self._focus = Focus(simulator, settings.focus)
        self.rollout = Rollout(simulator, self._focus.choose(seeds), log)
        self.history: list[Integers] = []
        self.steps = 0
        self.episodes: list[dict[str, float]] = []
        """Measurements of the episodes that have ended, for the learning curve to take."""
        self._returns = np.zeros(simulator.size)

    def step(self, wanted: Integers) -> Step:
        """Act in every slot."""
        running = self.rollout.observations.running
        if not running.any():
            raise InputError(f"The seeds ran out after {self.steps} steps. Give more of them.")
        seeds = self.rollout.simulator.seeds.copy()
        step = self._take(wanted)
        self.history.append(wanted)
        self.steps += int(running.sum())
        self._returns += step.rewards
        ended = step.terminated | step.truncated
        for slot in np.flatnonzero(ended & ~step.failed).tolist():
            total_reward, length = float(self._returns[slot]), int(step.observations.t[slot])
            self._focus.record(int(seeds[slot]), total_reward)
            self.episodes.append({"mean_return": total_reward, "mean_steps": length})
        self._returns[ended] = 0
        return step

    def repeat(self, history: Iterable[Integers]) -> None:
        """Take an earlier run's actions again."""
        for actions in history:
            # The games differ only if a worker crashed in one of the two runs.
            seen = self.rollout.observations
            still_legal = (seen.legal == actions[:, None]).any(axis=1) & (actions >= 0)
            self.step(np.where(still_legal, actions, random_policy(seen)))
            self.episodes.clear()

    def _take(self, wanted: Integers) -> Step:
        return self.rollout.step(wanted)


class ExploringActors(Actors):
    """Actors that sometimes take a random action, and fill a replay buffer."""

    def __init__(
        self,
        simulator: Simulator,
        settings: OnlineSettings,
        seeds: Iterable[int],
        log: EpisodeLog | None,
        stored: Transitions | None,
        warm: bool,
    ) -> None:
        super().__init__(simulator, settings, seeds, log)
        most_rows = (stored.filled if stored else 0) + 2 * (settings.steps + simulator.size)
        self.replay = Replay(simulator.spec, min(settings.replay_size, most_rows), simulator.size)
        if stored:
            self.replay.extend(stored)
        self.can_replay = False
        self._settings = settings
        self._warm = warm

    @property
    def epsilon(self) -> float:
        """The chance that the next action is a random one."""
        settings = self._settings
        if self._warm:
            return settings.final_epsilon
        fallen = min(self.steps / settings.steps / settings.exploration, 1)
        return 1 - fallen * (1 - settings.final_epsilon)

    def _take(self, wanted: Integers) -> Step:
        before = self.rollout.observations
        explores = uniform(before.dice, _EXPLORE_SALT) < self.epsilon
        actions = np.where(explores, random_policy(before), wanted)
        step = self.rollout.step(actions)
        self.replay.add(before, actions, step, (actions != wanted) & self._settings.cut_returns)
        self.can_replay = bool((before.running & ~step.failed).any())
        return step

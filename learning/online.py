"""Training DQN while it plays."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from arenalab.learning.checkpoint import CHECKPOINTS, Checkpoint
from arenalab.learning.dqn import DoubleDQN
from arenalab.learning.logs import read_chunk, without_engine_errors
from arenalab.learning.model import Model
from arenalab.learning.runtime import training_on
from arenalab.learning.settings import OnlineSettings
from arenalab.learning.training import (
    CURVE_POINTS,
    EVALUATED_POINTS,
    Curve,
    Monitor,
    Progress,
    Training,
    crosses_interval,
)
from arenalab.learning.transitions import Replay
from arenalab.learning.warm_start import WarmStart
from arenalab.sims.episodes import Episodes
from arenalab.sims.errors import InputError
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import EpisodeLog, Rollout
from arenalab.sims.seeds import named_seed, uniform
from arenalab.sims.simulator import Integers, Simulator

_EXPLORE_SALT = 1 << 19


def train_online(
    simulator: Simulator,
    settings: OnlineSettings,
    *,
    seeds: Iterable[int],
    seed: int,
    start: Model | None = None,
    replay: Iterable[Episodes] = (),
    log: EpisodeLog | None = None,
    progress: Progress | None = None,
    monitor: Monitor | None = None,
    checkpoint: Path | None = None,
) -> Training:
    """Play an episode for each of `seeds`, in all the simulator's slots, for `settings.steps`.

    `seed` decides the first weights and the batches. `log` gets every episode that ends.
    `start` gives the first weights and the architecture, and may be of another scenario.
    `replay` fills the buffer with stored episodes of this scenario, of which the last stay longest.

    A `checkpoint` holds the actions taken instead of the replay buffer, a hundredth of its size.
    A resumed training plays them again, so `log` gets the episodes from the very first.
    """
    warm = WarmStart(start, simulator.spec) if start else None
    if warm:
        settings = warm.shaped(settings)
    with training_on(settings, seed) as device:
        learner = DoubleDQN(simulator.spec.vocabulary, settings, device, warm)
        actors = _Actors(simulator, settings, seeds, log, bool(warm), replay)
        rng, curve = np.random.default_rng(named_seed("batches", seed)), Curve(monitor)
        config = {"learner": "online", "seed": seed, **settings.in_use(bool(warm))}
        identity: dict[str, Any] = {
            "config": config,
            "scenario": simulator.scenario.model_dump_json(),
            "engine": [simulator.spec.engine_version, simulator.spec.vocabulary.id],
            "first_seeds": simulator.seeds.tolist(),
        }
        if warm:
            identity["start"] = warm.checksum()
        if checkpoint and actors.replay.filled:
            identity["replay"] = actors.replay.checksum()
        saved = Checkpoint(checkpoint, identity, learner, learner.optimizer, rng, curve)
        if extras := saved.restore():
            learner.updates = int(extras["updates"])
            actors.repeat(extras["actions"].numpy())

        total = settings.steps
        while (before := actors.steps) < total:
            for episode in actors.step(learner.act(actors.rollout.observations)):
                curve.record(episode)
            steps = min(actors.steps, total)

            samples_due = (steps - settings.warm_up * total) * settings.samples_per_step
            while actors.can_replay and (learner.updates + 1) * settings.batch_size <= samples_due:
                if not (learner.updates or warm):
                    learner.network.calibrate(*actors.replay.sample_observations(rng))
                batch = actors.replay.sample(
                    rng, settings.batch_size, settings.n_steps, settings.discount
                )
                curve.record(learner.update(batch, steps / total))

            if crosses_interval(before, steps, total, CURVE_POINTS):
                curve.record({"epsilon": actors.epsilon})
                due = monitor and crosses_interval(before, steps, total, EVALUATED_POINTS)
                curve.close_point(
                    steps, Model(simulator.spec, [learner.network], config) if due else None
                )
                if checkpoint and crosses_interval(before, steps, total, CHECKPOINTS):
                    actions = torch.from_numpy(np.array(actors.history, np.int32))
                    saved.save(actions=actions, updates=torch.tensor(learner.updates))
                if progress:
                    progress(steps, total)

        actors.rollout.flush()
        learner.annealing.finish(learner.network)
        saved.discard()
        return Training(Model(simulator.spec, [learner.network], config), curve.points)


class _Actors:
    """The running games, their replay buffer, and the actions that a checkpoint stores."""

    def __init__(
        self,
        simulator: Simulator,
        settings: OnlineSettings,
        seeds: Iterable[int],
        log: EpisodeLog | None,
        warm: bool,
        replay: Iterable[Episodes],
    ) -> None:
        stored = [read_chunk(simulator.spec, without_engine_errors(chunk)) for chunk in replay]
        self.rollout = Rollout(simulator, seeds, log)
        most_rows = sum(table.filled for table in stored) + 2 * (settings.steps + simulator.size)
        self.replay = Replay(simulator.spec, min(settings.replay_size, most_rows), simulator.size)
        while stored:
            self.replay.extend(stored.pop(0))
        self.history: list[Integers] = []
        self.steps = 0
        self._settings = settings
        self._warm = warm
        self.can_replay = False
        self._returns = np.zeros(simulator.size)

    @property
    def epsilon(self) -> float:
        """The chance that the next action is a random one."""
        settings = self._settings
        if self._warm:
            return settings.final_epsilon
        fallen = min(self.steps / settings.steps / settings.exploration, 1)
        return 1 - fallen * (1 - settings.final_epsilon)

    def step(self, wanted: Integers) -> list[dict[str, float]]:
        """Take these actions or explore, and measure the episodes that end."""
        before = self.rollout.observations
        if not before.running.any():
            raise InputError(f"The seeds ran out after {self.steps} steps. Give more of them.")
        explores = uniform(before.dice, _EXPLORE_SALT) < self.epsilon
        actions = np.where(explores, random_policy(before), wanted)
        step = self.rollout.step(actions)
        self.replay.add(before, actions, step, (actions != wanted) & self._settings.cut_returns)
        self.history.append(wanted)
        self.steps += int(before.running.sum())
        self.can_replay = bool((before.running & ~step.failed).any())
        self._returns += step.rewards
        ended = step.terminated | step.truncated
        episodes = [
            {"mean_return": self._returns[slot], "mean_steps": step.observations.t[slot]}
            for slot in np.flatnonzero(ended & ~step.failed)
        ]
        self._returns[ended] = 0
        return episodes

    def repeat(self, history: Iterable[Integers]) -> None:
        """Take an earlier run's actions again."""
        for actions in history:
            # The games differ only if a worker crashed in one of the two runs.
            seen = self.rollout.observations
            still_legal = (seen.legal == actions[:, None]).any(axis=1) & (actions >= 0)
            self.step(np.where(still_legal, actions, random_policy(seen)))

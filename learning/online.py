"""Training DQN or PPO while it plays."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch

from arenalab.learning.actors import Actors, ExploringActors
from arenalab.learning.checkpoint import CHECKPOINTS, Checkpoint
from arenalab.learning.dqn import DoubleDQN
from arenalab.learning.logs import read_logs
from arenalab.learning.model import Model
from arenalab.learning.ppo import PPO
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
from arenalab.learning.warm_start import GUIDED_KEY, WarmStart
from arenalab.sims.episodes import Episodes
from arenalab.sims.rollout import EpisodeLog
from arenalab.sims.seeds import named_seed
from arenalab.sims.simulator import Simulator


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

    `settings.focus` passes over some of the seeds.
    `seed` decides the first weights and the batches. `log` gets every episode that ends.
    `start` gives the first weights and the architecture, and may be of another scenario.
    `replay` is stored episodes of this scenario. They fill DQN's buffer, where the last stay
    longest. PPO, which learns values from its own play alone, imitates them.

    A `checkpoint` holds the actions taken instead of the replay buffer, a hundredth of its size.
    A resumed training plays them again, so `log` gets the episodes from the very first.
    """
    warm = WarmStart(start, simulator.spec) if start else None
    if warm:
        settings = warm.shaped(settings)
    chunks = iter(replay)
    first = next(chunks, None)
    stored = read_logs(simulator.spec, chain([first], chunks)) if first else None
    with training_on(settings, seed) as device:
        learner: PPO | DoubleDQN
        if settings.algorithm == "ppo":
            script = simulator.scripted_policy(settings.teacher) if settings.teacher else None
            learner = PPO(simulator.spec.vocabulary, settings, device, warm, stored, script)
            actors = Actors(simulator, settings, seeds, log)
            play_and_learn = partial(learner.play_and_learn, actors)
        else:
            learner = DoubleDQN(simulator.spec.vocabulary, settings, device, warm)
            actors = ExploringActors(simulator, settings, seeds, log, stored, bool(warm))
            play_and_learn = partial(learner.play_and_learn, actors)
        rng, curve = np.random.default_rng(named_seed("batches", seed)), Curve(monitor)
        config = {"learner": "online", "seed": seed, **settings.in_use(bool(warm))}
        if isinstance(learner, DoubleDQN) and learner.guide:
            config[GUIDED_KEY] = True

        def model() -> Model:
            networks = [learner.network] if isinstance(learner, PPO) else learner.networks()
            return Model(simulator.spec, networks, config)

        identity: dict[str, Any] = {
            "config": config,
            "scenario": simulator.scenario.model_dump_json(),
            "engine": [simulator.spec.engine_version, simulator.spec.vocabulary.id],
            "first_seeds": simulator.seeds.tolist(),
        }
        if warm:
            identity["start"] = warm.checksum()
        if checkpoint and stored:
            identity["replay"] = stored.checksum()
        saved = Checkpoint(checkpoint, identity, learner, learner.optimizer, rng, curve)
        if extras := saved.restore():
            learner.updates = int(extras["updates"])
            actors.repeat(extras["actions"].numpy())

        total = settings.steps
        while (before := actors.steps) < total:
            play_and_learn(rng, curve)
            for episode in actors.episodes:
                curve.record(episode)
            actors.episodes.clear()
            steps = min(actors.steps, total)

            if crosses_interval(before, steps, total, CURVE_POINTS):
                if isinstance(actors, ExploringActors):
                    curve.record({"epsilon": actors.epsilon})
                due = monitor and crosses_interval(before, steps, total, EVALUATED_POINTS)
                curve.close_point(steps, model() if due else None)
                if checkpoint and crosses_interval(before, steps, total, CHECKPOINTS):
                    actions = torch.from_numpy(np.array(actors.history, np.int32))
                    saved.save(actions=actions, updates=torch.tensor(learner.updates))
                if progress:
                    progress(steps, total)

        actors.rollout.flush()
        learner.annealing.finish(learner.network)
        saved.discard()
        return Training(model(), curve.points)

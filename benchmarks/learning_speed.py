"""Our DQN's updates beside Stable-Baselines3's, then the time and strength of a whole training.

    python -m benchmarks.learning_speed [--only updates|training]

Updates: both get the same real transitions, features, actions, hidden layers, batch size and fused
Adam, on one thread. The CPU time covers drawing batches and updating on them. Stable-Baselines3's
DQN is not dueling, double or masked, which spares it work.

Training: `dqn` on `items` as the full profile sets it, by the clock, so leave the machine idle.
Its episodes are recorded, but not written to disk. It is then tested on tuning seeds.
"""

import argparse
import itertools
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from stable_baselines3 import DQN
from stable_baselines3.common.logger import Logger

from arenalab.experiments.profiles.loading import load_profile
from arenalab.learning.dqn import DoubleDQN
from arenalab.learning.online import train_online
from arenalab.learning.runtime import training_on
from arenalab.learning.settings import OnlineSettings
from arenalab.learning.training import Curve
from arenalab.learning.transitions import Replay
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.policies import exploring
from arenalab.sims.rollout import Rollout
from arenalab.sims.simulator import Scenario
from arenalab.sims.spec import Spec
from arenalab.warehouse.writing.staging import Player
from benchmarks.learning_ablation import TEST_SEEDS, played, table_row

_SLOTS = 64
_TRANSITIONS = 128 * _SLOTS
_SIZES = (
    ((256, 64), 1024),
    ((128, 64), 1024),  # `dqn` in the full profile
    ((128, 64), 256),  # `dqn_paper`
    ((128, 64), 32),  # the authors' later code
)
_UPDATES = 5  # in one call, as many as follow one step of the games in the full profile
_ROUNDS = 5
_SECONDS_A_ROUND = 0.7
_TEST_FIGHTS = 4800


class _Spaces(gym.Env[Any, Any]):
    """Tells Stable-Baselines3 the sizes. It is never stepped."""

    def __init__(self, spec: Spec) -> None:
        self.observation_space = gym.spaces.Box(-1, 1, (len(spec.vocabulary.features),))
        self.action_space = gym.spaces.Discrete(len(spec.vocabulary.actions))


def recorded(scenario: Scenario) -> tuple[Spec, Replay]:
    """Transitions of the exploring baseline."""
    with scenario.open(_SLOTS) as games:
        rollout = Rollout(games, itertools.count())
        policy = exploring(games.scripted_policy("baseline"), 0.1)
        replay = Replay(games.spec, _TRANSITIONS, _SLOTS)
        while replay.filled < _TRANSITIONS:
            before = rollout.observations
            actions = policy(before)
            replay.add(before, actions, rollout.step(actions), np.zeros(_SLOTS, np.bool_))
        return games.spec, replay


def ours(spec: Spec, replay: Replay, settings: OnlineSettings) -> Callable[[], object]:
    """`_UPDATES` updates of `dqn`."""
    learner, rng = DoubleDQN(spec.vocabulary, settings, "cpu"), np.random.default_rng(0)
    return lambda: learner.learn(replay, rng, _UPDATES, done=0, curve=Curve())


def theirs(spec: Spec, replay: Replay, settings: OnlineSettings) -> Callable[[], object]:
    """`_UPDATES` updates of Stable-Baselines3's DQN."""
    network = {"net_arch": list(settings.hidden), "optimizer_kwargs": {"fused": True}}
    peer = DQN(
        "MlpPolicy", _Spaces(spec), buffer_size=_TRANSITIONS, policy_kwargs=network, device="cpu"
    )
    peer.set_logger(Logger(None, []))
    assert peer.replay_buffer is not None

    def dense(row: int) -> Any:
        return np.bincount(replay.features[row], replay.values[row], len(spec.vocabulary.features))

    for row in np.flatnonzero(replay.following >= 0):
        after, action = replay.following[row], replay.legal[row, replay.choices[row]]
        ended = replay.terminated[after]
        peer.replay_buffer.add(dense(row), dense(after), action, replay.rewards[row], ended, [{}])
    return lambda: peer.train(gradient_steps=_UPDATES, batch_size=settings.batch_size)


def updates_a_second(update: Callable[[], object]) -> float:
    """By CPU time, after one call to warm the caches."""
    update()
    start, count = time.process_time(), 0
    while (elapsed := time.process_time() - start) < _SECONDS_A_ROUND:
        update()
        count += _UPDATES
    return count / elapsed


def compare_updates() -> None:
    """Print the medians of rounds in which the two take turns."""
    print("| Scenario | Layers | Batch | ArenaLab | Stable-Baselines3 | Ratio (range) |")
    print("|---" * 6 + "|")
    for name in ("items", "weapons"):
        spec, replay = recorded(PAPER_SCENARIOS[name])
        for hidden, batch in _SIZES:
            sizes = ", ".join(map(str, hidden))
            settings = OnlineSettings(hidden=hidden, batch_size=batch, device="cpu")
            with training_on(settings, seed=0):
                pair = ours(spec, replay, settings), theirs(spec, replay, settings)
                rounds = [[batch * updates_a_second(one) for one in pair] for _ in range(_ROUNDS)]
            fast, slow = (statistics.median(rates) for rates in zip(*rounds, strict=True))
            ratios = sorted(own / peer for own, peer in rounds)
            ratio = f"{statistics.median(ratios):.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})"
            print(
                f"| {name} | {sizes} | {batch} | {fast:,.0f} | {slow:,.0f} | {ratio} |", flush=True
            )


def time_training(seed: int) -> None:
    """Print the time that the whole training takes, and its win rate beside the expert's."""
    (learner,) = (
        learner
        for learner in load_profile("full").nethack.online
        if (learner.scenario.name, learner.player) == ("items", Player("dqn"))
    )
    scenario, settings = learner.scenario, learner.settings
    before = os.times()
    with scenario.open(settings.actors) as games:
        seeds = itertools.count(seed << 34)
        model = train_online(games, settings, seeds=seeds, seed=seed, log=lambda _: None).model
    after = os.times()
    own = after.user + after.system - before.user - before.system
    spent = f"{after.elapsed - before.elapsed:.0f}", f"{own:.0f}"
    print("| Player of items | Win % | By seed | Timeout % | Actions | Seconds | Learner CPU s |")
    print("|---" * 7 + "|")
    test = partial(played, scenario, first_seed=TEST_SEEDS, count=_TEST_FIGHTS)
    name = f"dqn, {settings.steps:,} steps"
    print(table_row(name, [test(lambda games: model.policy(games.spec))], *spent), flush=True)
    print(
        table_row("scripted expert", [test(lambda games: games.scripted_policy("expert"))], "", "")
    )


def main() -> None:
    """Print both tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["updates", "training"])
    parser.add_argument("--seed", type=int, default=0, help="of the training")
    arguments = parser.parse_args()
    if arguments.only != "training":
        compare_updates()
        print()
    if arguments.only != "updates":
        time_training(arguments.seed)


if __name__ == "__main__":
    main()

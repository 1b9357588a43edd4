"""The fighter on MiniHack's CorridorBattle, which no policy is trained on. Run by NLE's Python.

The task keeps its own actions, the eight moves. While the fighter sees no fight, a script walks
to the goal.
"""

import argparse
from typing import Any

import gymnasium
import minihack  # noqa: F401
import numpy as np

import arenalab
from arenalab.sims.intervals import wilson
from arenalab.sims.nethack.fighter.observation import OBSERVATION_KEYS

_TASKS = ("MiniHack-CorridorBattle-v0", "MiniHack-CorridorBattle-Dark-v0")
_MIDDLE_ROW = 11
"""Of the corridor, and of the goal at the east end of the map."""


def walk(observation: dict[str, Any]) -> int:
    """East, along the middle row."""
    x, y = observation["blstats"][:2]
    if y == _MIDDLE_ROW:
        return ord("l")
    is_open = observation["chars"][y + np.sign(_MIDDLE_ROW - y), x + 1] not in b"|- "
    return ord(("jn" if y < _MIDDLE_ROW else "ku")[int(is_open)])


def successes(task: str, policy: str, episodes: int, first_seed: int) -> int:
    fighter = arenalab.nle_fighter(policy)
    environment = gymnasium.make(task, observation_keys=(*OBSERVATION_KEYS, "chars")).unwrapped
    won = 0
    for seed in range(first_seed, first_seed + episodes):
        environment.seed(seed, seed, reseed=False)
        observation, _ = environment.reset()
        fighter.reset(environment.actions)
        over = False
        while not over:
            key = fighter(observation) or walk(observation)
            observation, _, ended, cut, info = environment.step(environment.actions.index(key))
            over = ended or cut
        won += info["end_status"] == environment.StepStatus.TASK_SUCCESSFUL
    return won


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policies", nargs="+", default=["packaged", "expert", "baseline"])
    parser.add_argument("--episodes", type=int, default=300)
    parser.add_argument("--first-seed", type=int, default=1_000_000)
    options = parser.parse_args()
    for task in _TASKS:
        for policy in options.policies:
            won = successes(task, policy, options.episodes, options.first_seed)
            low, high = wilson(won, options.episodes)
            print(f"{task}, {policy}: {won / options.episodes:.1%} ({low:.1%} to {high:.1%})")

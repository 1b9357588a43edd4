"""Steps per CPU-second and memory of the arena, beside MiniHack and raw NLE.

    python -m venv peers && peers/bin/pip install minihack==1.0.2 nle==1.3.0 "setuptools<81"
    python -m benchmarks.nethack_speed --peers peers/bin/python

Every player acts at random. ArenaLab's time includes resets, the choice of
actions, and all threads of this process and of the worker. All processes are kept on one core, and
the contenders take turns. A speed is the median of the rounds, and so is a ratio.
"""

import argparse
import os
import random
import re
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

import gymnasium

from arenalab.sims.nethack.scenario import SCENARIOS
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import Rollout

SIZES = {"weapons": (128,), "items": (16, 128, 1024), "dungeon": (16, 128, 1024)}
MINIHACK, WITHOUT_RESETS = "MiniHack, three observations", "MiniHack, its resets left out"


class Player(NamedTuple):
    play: Callable[[], int]
    """Plays a little, and returns the steps taken."""
    worker: int


def cpu_seconds(worker: int) -> float:
    threads = Path(f"/proc/{worker}/task").glob("*/schedstat")
    return time.process_time() + sum(int(file.read_text().split()[0]) for file in threads) / 1e9


def one_environment(stack: ExitStack, dense: bool) -> Player:
    """Through Gymnasium. With `dense`, as Stable-Baselines3 takes it: a flat array and a mask."""
    env = stack.enter_context(gymnasium.make("ArenaLab/NetHackItems-v0", dense=dense))
    seen, _ = env.reset(seed=0)

    def play() -> int:
        nonlocal seen
        for _ in range(500):
            if dense:
                legal = env.action_masks().nonzero()[0].tolist()
            else:
                legal = [action for action in seen["legal"].tolist() if action >= 0]
            seen, _, terminated, truncated, _ = env.step(random.choice(legal))
            if terminated or truncated:
                seen, _ = env.reset()
        return 500

    return Player(play, env._simulator.engine.pid)


def batch(stack: ExitStack, scenario: str, size: int) -> Player:
    rollout = Rollout(stack.enter_context(SCENARIOS[scenario].open(size)), count())

    def play(rounds: int = 5000 // size) -> int:
        for _ in range(rounds):
            rollout.step(random_policy(rollout.observations))
        return rounds * size

    play(60)  # until the fights are out of step with each other
    return Player(play, rollout.simulator.engine.pid)


def arena_speed(player: Player, seconds: float) -> float:
    steps, start = 0, cpu_seconds(player.worker)
    while (spent := cpu_seconds(player.worker) - start) < seconds:
        steps += player.play()
    return steps / spent


def arena_memory(scenario: str, size: int) -> int:
    with ExitStack() as stack:
        player = batch(stack, scenario, size)
        statuses = [Path(f"/proc/{pid}/status").read_text() for pid in ("self", player.worker)]
        return 1024 * sum(int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) for status in statuses)


def peer_speeds(peers: "subprocess.Popen[str]", seconds: float) -> dict[str, float]:
    def measure(peer: str) -> tuple[float, float]:
        print(peer, seconds, file=peers.stdin, flush=True)
        if not (answer := peers.stdout and peers.stdout.readline()):
            raise SystemExit("The peers did not run. Are minihack and nle installed there?")
        steps, spent, resetting = map(float, answer.split())
        return steps / spent, steps / (spent - resetting)

    return {
        **dict(zip((MINIHACK, WITHOUT_RESETS), measure("lean"), strict=True)),
        "MiniHack, default observations": measure("default")[0],
        "NLE, raw": measure("nle")[0],
    }


def report(rounds: list[dict[str, float]]) -> None:
    def cell(figures: list[float], form: str) -> str:
        middle, low, high = (format(pick(figures), form) for pick in (median, min, max))
        return f"{middle} ({low} to {high})".rjust(30)

    references = [name for name in (MINIHACK, WITHOUT_RESETS) if name in rounds[0]]
    headings = ("steps/CPU-s", "x MiniHack", "x MiniHack without resets")[: 1 + len(references)]
    print(f"{f'Median and range of {len(rounds)} rounds':36}", *(f"{h:>30}" for h in headings))
    for name in rounds[0]:
        ratios = (cell([r[name] / r[other] for r in rounds], ".2f") for other in references)
        print(f"{name:36}", cell([r[name] for r in rounds], ",.0f"), *ratios)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peers", metavar="PYTHON", help="one that has minihack and nle")
    parser.add_argument("--seconds", type=float, default=0.3, help="of CPU in each measurement")
    parser.add_argument("--repeats", type=int, default=9)
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    random.seed(0)

    memory = {name: arena_memory(name, 1025) - arena_memory(name, 1) for name in SIZES}
    with ExitStack() as stack:
        players = {
            "items, one environment": one_environment(stack, dense=False),
            "items, one, dense with a mask": one_environment(stack, dense=True),
            **{
                f"{name}, batch of {size}": batch(stack, name, size)
                for name, sizes in SIZES.items()
                for size in sizes
            },
        }
        measure_peers: Callable[[float], dict[str, float]] | None = None
        if options.peers:
            command = [options.peers, Path(__file__).with_name("nethack_peers.py")]
            pipe = subprocess.PIPE
            peers = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            measure_peers = partial(peer_speeds, stack.enter_context(peers))
            measure_peers(options.seconds)  # so that their start is over before anything is timed
        rounds = [
            {name: arena_speed(player, options.seconds) for name, player in players.items()}
            | (measure_peers(options.seconds) if measure_peers else {})
            for _ in range(options.repeats)
        ]
    report(rounds)
    for name, size in memory.items():
        print(f"Memory of {name}, client and worker: {size / 1024 / 1000:.0f} KB for each game")
    print("Processor:", re.findall(r"model name\s*: (.*)|$", Path("/proc/cpuinfo").read_text())[0])


if __name__ == "__main__":
    main()

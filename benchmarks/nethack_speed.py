"""Steps per CPU-second and memory of the batched arena, beside MiniHack and raw NLE.

    python -m venv peers && peers/bin/pip install minihack==1.0.2 nle==1.3.0 "setuptools<81"
    python -m benchmarks.nethack_speed --peers peers/bin/python

Every player acts at random, and resets are included. The arena's time is that of all threads of
this process and of the worker. The contenders take turns, and each figure is a median.
"""

import argparse
import re
import subprocess
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.nethack.simulator import ArenaSimulator
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import Rollout

BATCHES = (1, 16, 64, 256, 1024)
REFERENCE = "MiniHack, three observations"
PEERS = {"MiniHack, default observations": "default", REFERENCE: "lean", "NLE, raw": "nle"}


def cpu_seconds(worker: int | None) -> float:
    threads = Path(f"/proc/{worker}/task").glob("*/schedstat")
    return time.process_time() + sum(int(file.read_text().split()[0]) for file in threads) / 1e9


def resident_bytes(worker: int | None) -> int:
    statuses = (Path(f"/proc/{process}/status").read_text() for process in ("self", worker))
    return 1024 * sum(int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) for status in statuses)


def play(rollout: Rollout, rounds: int) -> int:
    for _ in range(rounds):
        rollout.step(random_policy(rollout.observations))
    return rounds * rollout.simulator.size


def arena_speed(size: int, seconds: float) -> float:
    with ArenaSimulator(PAPER_SCENARIOS["items"], size) as simulator:
        rollout = Rollout(simulator, count())
        play(rollout, 60)  # until the fights are out of step with each other
        steps, start = 0, cpu_seconds(simulator.engine.pid)
        while (spent := cpu_seconds(simulator.engine.pid) - start) < seconds:
            steps += play(rollout, max(10, 500 // size))
    return steps / spent


def arena_memory(size: int) -> int:
    with ArenaSimulator(PAPER_SCENARIOS["items"], size) as simulator:
        play(Rollout(simulator, count()), 60)
        return resident_bytes(simulator.engine.pid)


def peer_speed(python: str, peer: str, seconds: float) -> float:
    command = [python, str(Path(__file__).with_name("nethack_peers.py")), peer, str(seconds)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    return float(done.stdout.split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peers", metavar="PYTHON", help="one that has minihack and nle")
    parser.add_argument("--seconds", type=float, default=1.5, help="of CPU in each measurement")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    alone, crowded = arena_memory(1), arena_memory(2049)
    contenders: dict[str, Callable[[float], float]] = {
        f"ArenaLab items, batch of {size}": partial(arena_speed, size) for size in BATCHES
    }
    if options.peers:
        contenders |= {name: partial(peer_speed, options.peers, p) for name, p in PEERS.items()}
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(options.repeats):
        for name, measure in contenders.items():
            rates[name].append(measure(options.seconds))

    print(f"{'':32}{'steps/CPU-s':>12}{'range':>20}{'x MiniHack':>12}")
    for name, measured in rates.items():
        spread = f"{min(measured):,.0f} to {max(measured):,.0f}"
        ratio = f"{median(measured) / median(rates[REFERENCE]):.1f}" if options.peers else "-"
        print(f"{name:32}{median(measured):12,.0f}{spread:>20}{ratio:>12}")
    print(f"Memory, client and worker: {(crowded - alone) / 2048 / 1000:.0f} KB for each game")


if __name__ == "__main__":
    main()

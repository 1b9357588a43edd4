"""Seconds that `arenalab advise` takes on a full late-game board, start-up included.

python -m benchmarks.battlegrounds_advice
"""

import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

_POSITION = Path(__file__).with_name("battlegrounds_position.yaml")
_RUNS = 7


def run_once(seed: int) -> tuple[float, float]:
    """The seconds on the clock, and those of CPU time."""
    command = [sys.executable, "-m", "arenalab", "advise", str(_POSITION), "--seed", str(seed)]
    used, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def main() -> None:
    """A first run, which may have to build the engine, is not counted."""
    _, *runs = map(run_once, range(1 + _RUNS))
    for name, seconds in zip(("clock", "CPU"), zip(*runs, strict=True), strict=True):
        median = statistics.median(seconds)
        print(f"{name:<5} median {median:.2f} s, slowest {max(seconds):.2f} s of {_RUNS} runs")


if __name__ == "__main__":
    main()

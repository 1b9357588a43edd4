"""The memory and time that an evening's Power.log takes, beside `hslog` alone on one match.

    python -m benchmarks.battlegrounds_logs Power.log.gz [--matches 18]

No whole log of a recent season is public, so the evening is made from the opening of one real
game: a match repeats its turns up to 50 MB, and each match has other heroes.
"""

import argparse
import gzip
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

MATCH_BYTES = 50_000_000

_TURN = re.compile(r"(?<=Entity=GameEntity tag=TURN value=)\d+")
_HSLOG = "import sys, hslog; hslog.LogParser().read(open(sys.argv[1], encoding='utf-8'))"
_COMMAND = "import sys; from arenalab._commands.main import main; sys.exit(main(sys.argv[1:]))"


def long_match(log: str) -> Iterator[str]:
    """The rounds between the second recruit phase and the last are played again and again."""
    lines = re.finditer(r".*GameState.* Entity=GameEntity tag=TURN value=(\d*[13579])\b", log)
    _, second, *_, last = lines
    rounds, step = log[second.start() : last.start()], int(last[1]) - int(second[1])
    yield log[: second.start()]
    for shift in range(0, step * (MATCH_BYTES // len(rounds)), step):
        yield _TURN.sub(lambda turn, shift=shift: str(int(turn[0]) + shift), rounds)  # type: ignore[misc]


def measure(label: str, code: str, *words: str | Path, home: Path) -> None:
    environment = os.environ | {"ARENALAB_HOME": str(home)}
    command = [sys.executable, "-c", code, *map(str, words)]
    child = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    print(f"{label}: {peak:.0f} MB at the peak, {seconds:.0f} CPU-seconds, status {status}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a gzipped Power.log of three rounds or more")
    parser.add_argument("--matches", type=int, default=18)
    parser.add_argument("--commands", nargs="+", default=["import", "review"])
    given = parser.parse_args()
    log = gzip.decompress(given.log.read_bytes()).decode()
    with tempfile.TemporaryDirectory() as folder:
        match, evening, home = (Path(folder, name) for name in ("match.log", "Power.log", "home"))
        with match.open("w", encoding="utf-8") as file:
            file.writelines(long_match(log))
        with evening.open("w", encoding="utf-8") as file:
            for number in range(given.matches):
                with match.open(encoding="utf-8") as source:
                    while lines := source.readlines(1 << 22):
                        file.write("".join(lines).replace("_HERO_", f"_HERO_{number or ''}"))
        measure(f"hslog, {match.stat().st_size / 1e6:.0f} MB", _HSLOG, match, home=home)
        for command in given.commands:
            words = [command, *["--last"] * (command == "review")]
            label = f"arenalab {' '.join(words)}, {evening.stat().st_size / 1e6:.0f} MB"
            measure(label, _COMMAND, *words, evening, home=home)


if __name__ == "__main__":
    main()

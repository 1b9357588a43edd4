"""Homes that the releases wrote, by their format. Never write them again.

Each holds an imported game and two days of its profile, `released.toml`. Format 1 is from d9067c3.
Format 2 is from 2b498fb, made to file its weeks apart as a large home does. It also has a forgotten
run, and a second game, whose import left two batches stale.
"""

import json
import tarfile
from pathlib import Path

HERE = Path(__file__).parent
NAMES = {1: "home", 2: "home_2"}


def unpack(number, home):
    with tarfile.open(HERE / f"{NAMES[number]}.tar.xz") as archive:
        archive.extractall(home, filter="data")


def contents(number):
    """What `tests.release.contents` printed for the home under its own release.

    `brier_margin` is left out, as that release's view took it from the normal distribution.
    """
    return json.loads((HERE / f"{NAMES[number]}.json").read_text())

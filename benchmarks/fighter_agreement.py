"""The same fights in the arena and in stock NLE: their first positions, and their failure rates.

The engine writes each fight as a saved game of NetHack, which NLE restores. So the level, the
monsters and the hero are the same in both, down to what is hidden, and only the dice differ.
"""

import argparse
import ctypes
import json
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np

import arenalab
from arenalab.nethack_patch.build import build_dungeon_with
from arenalab.sims.games import named_scenario
from arenalab.sims.intervals import margin
from arenalab.sims.nethack.fighter.terms import vocabulary
from arenalab.sims.nethack.wire import Request

_SAVED = np.dtype([("last_prayer", "i4"), ("terrain", "i2", (21, 79))], align=True)
_FAILURES = ("death", "timeout")


def save_fights(seeds: Sequence[int], folder: Path) -> None:
    """Write `SEED.npz` for each: the saved game, what its hero remembers, and its observation."""
    library = folder / "libsaving.so"
    build_dungeon_with(Path(__file__).with_name("save_fight.c"), "save", library)
    engine, reply = ctypes.CDLL(str(library)), ctypes.create_string_buffer(1 << 16)
    engine.save_fight.restype = ctypes.c_char_p

    def ask(request: int, records: bytes) -> None:
        message = np.int64(request).tobytes() + records
        engine.arena_serve(message, ctypes.c_size_t(len(message)), reply)

    with named_scenario("dungeon", {}).open(1) as simulator, chdir(folder):
        ask(Request.BOOT, simulator.engine._rules.tobytes())
        for seed in seeds:
            shown, saved = simulator.reset([0], [seed]), np.zeros((), _SAVED)
            ask(Request.START, simulator._opening_records(np.array([0]), np.array([seed])))
            if failure := engine.save_fight(ctypes.c_void_p(saved.ctypes.data)):
                raise RuntimeError(f"Fight {seed}: {failure.decode()}")
            np.savez(
                str(seed),
                game=np.fromfile("saved", np.uint8),
                last_prayer=saved["last_prayer"],
                terrain=saved["terrain"],
                values=shown.values[0],
                legal=shown.legal[0],
            )
            Path("saved").unlink()


def play_in_nle(python: str, policy: str, folder: Path) -> dict[int, dict[str, Any]]:
    """What `restored_fights` reports of each fight in the folder, by seed."""
    command = [python, "-m", "benchmarks.restored_fights", policy, folder]
    root = Path(__file__).parents[1]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=root).stdout
    return {fight["seed"]: fight for fight in map(json.loads, lines.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nle", required=True, help="a Python that has NLE and arenalab-fighter")
    parser.add_argument("--policy", default="packaged")
    parser.add_argument("--fights", type=int, default=2000)
    options = parser.parse_args()

    episodes = arenalab.evaluate(options.policy, "dungeon", episodes=options.fights).episodes
    with tempfile.TemporaryDirectory() as folder:
        save_fights([episode["seed"] for episode in episodes], Path(folder))
        played = play_in_nle(options.nle, options.policy, Path(folder))
    fights = [played[episode["seed"]] for episode in episodes]

    compared = [fight["differences"] for fight in fights if fight["differences"] is not None]
    print(f"First positions that agree in all features and legal actions: {compared.count([])}")
    print(f"  of the {len(compared)} in which the fighter sees a fight at once")
    names = [*(term.name for term in vocabulary().features), "the legal actions"]
    for feature, count in Counter(n for numbers in compared for n in numbers).most_common(10):
        print(f"  {count} differ in {names[feature]}")
    failed = {}
    for place, rows in (("arena", episodes), ("NLE", fights)):
        failed[place] = 100.0 * np.isin([row["outcome"] for row in rows], _FAILURES)
        outcomes = dict(Counter(row["outcome"] for row in rows))
        print(
            f"{place}: {failed[place].mean():.1f}% ± {margin(failed[place]):.1f} fail, {outcomes}"
        )
    gaps = failed["NLE"] - failed["arena"]
    print(
        f"NLE less the arena, in {len(gaps)} pairs: {gaps.mean():+.1f} ± {margin(gaps):.1f} points"
    )


if __name__ == "__main__":
    main()

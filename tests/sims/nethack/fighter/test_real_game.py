"""Against stock NLE and MiniHack, in the Python that ARENALAB_NLE_PYTHON names."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from benchmarks.fighter_agreement import play_in_nle, save_fights

PYTHON = os.environ.get("ARENALAB_NLE_PYTHON", "")
ROOT = Path(__file__).parents[4]

pytestmark = pytest.mark.skipif(not PYTHON, reason="ARENALAB_NLE_PYTHON is not set")


def run(*arguments):
    return subprocess.check_output([PYTHON, "-W", "ignore", *arguments], text=True, cwd=ROOT)


def test_the_arena_and_nle_agree_on_the_same_positions(tmp_path):
    save_fights(range(60), tmp_path)
    altered = dict(np.load(tmp_path / "0.npz"))
    altered["values"][5] += 1
    np.savez(tmp_path / "60.npz", **altered)

    fights = play_in_nle(PYTHON, "packaged", tmp_path)

    assert fights.pop(60)["differences"] == [5]
    assert [fight["differences"] for fight in fights.values()] == [[]] * 60
    assert sum(fight["outcome"] == "success" for fight in fights.values()) >= 48


def test_it_holds_minihacks_corridor():
    script = "from benchmarks.fighter_minihack import successes\n"
    script += "print(successes('MiniHack-CorridorBattle-v0', 'packaged', 20, 0))"
    assert int(run("-c", script)) >= 11


def test_the_guides_loop_plays_a_game():
    guide = (ROOT / "docs" / "fighter.md").read_text()
    assert int(run("-c", guide.split("```python\n")[1].split("```")[0]).split()[0]) > 0

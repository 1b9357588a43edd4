"""`nle_fighter` on observations drawn by hand: its keys, its prompts and its errors."""

import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import arenalab
from arenalab import InputError
from arenalab.learning.packaged import packaged_file

ESCAPE, ENTER = 27, 13
MOVES = list(b"hjklyubn")
NO_LOOKS = [*MOVES, *b"sEtb-", ESCAPE, ENTER]
ROOT = Path(__file__).parents[4]


@pytest.fixture
def fighter():
    player = arenalab.nle_fighter("expert")
    player.reset(NO_LOOKS)
    return player


def test_there_is_no_key_without_a_fight_even_at_a_prompt(fighter, observe):
    assert fighter(observe("@.f")) is None
    assert fighter(observe("@.f", message="What do you want to eat?", cursor=(0, 25))) is None
    assert fighter(observe("@d", health=0)) is None


def test_it_answers_the_prompts_of_its_own_command(fighter, observe):
    def at(message="", cursor=None):
        return fighter(observe("@...d", pack=["5 darts"], message=message, cursor=cursor))

    assert at() == ord("t")
    assert at("What do you want to throw? [ab or ?*]", (0, 38)) == ord("b")
    assert at("In what direction?", (0, 19)) == ord("l")
    assert at("The dart misses.--More--", (0, 24)) == ENTER
    assert at("Call a smoky potion:", (0, 21)) == ESCAPE


def test_a_command_whose_prompts_the_environment_skips_is_given_up(fighter, observe):
    assert fighter(observe("@...d", pack=["5 darts"])) == ord("t")
    assert fighter(observe("@...d", pack=["5 darts"], message="Never mind.")) == ord("l")


@pytest.mark.parametrize("prompt", [None, "Sell your soul? [yn]", "Hm.--More--"])
def test_it_stops_while_the_clock_stands_still(observe, prompt):
    fighter = arenalab.nle_fighter("expert")
    stuck = observe("G@d", message=prompt or "", cursor=prompt and (0, len(prompt)))
    keys = [fighter(stuck) for _ in range(450)]
    assert keys[0] is not None
    assert set(keys[keys.index(None) :]) == {None}
    assert fighter(observe("@d", turn=901)) is not None


def test_minihacks_default_keys_bring_only_moves(observe):
    fighter = arenalab.nle_fighter()
    for turn in range(900, 920):
        full = observe("....", ".@.d", "....", health=920 - turn, turn=turn)
        lean = {key: full[key] for key in ("glyphs", "blstats", "message")} | {"glyphs_crop": None}
        assert fighter(lean) in MOVES


@pytest.mark.parametrize("key", ["glyphs", "blstats", "message", "inv_strs", "tty_cursor"])
def test_a_missing_key_is_named(fighter, observe, key):
    observation = observe("@d")
    del observation[key]
    with pytest.raises(InputError, match=f"has no {key}\\..*observation_keys"):
        fighter(observation)


def test_other_wrong_observations_are_refused(fighter, observe):
    with pytest.raises(InputError, match="not a tuple"):
        fighter((observe("@d"), {}))
    with pytest.raises(InputError, match=r"blstats .* \(25,\).* NLE 1.3.0"):
        fighter(observe("@d") | {"blstats": np.zeros(25, int)})
    with pytest.raises(InputError, match="not their indices"):
        fighter.reset(range(8))


def test_another_version_of_nle_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "nle", SimpleNamespace(__version__="0.9.1+abc"))
    with pytest.raises(InputError, match=r"this is NLE 0\.9\.1"):
        arenalab.nle_fighter("expert")


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (packaged_file("weapons"), 'scenario "weapons".*trained on "dungeon"'),
        ("items/packaged", 'scenario "items"'),
        ("exprt", 'Did you mean "expert"'),
        ("0123456789abcdef", "There is no model"),
        (print, "not a builtin_function"),
    ],
)
def test_a_wrong_policy_is_refused(policy, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        arenalab.nle_fighter(policy, home=tmp_path)


def test_it_needs_neither_torch_nor_gymnasium():
    script = "import sys; sys.modules.update(torch=None, gymnasium=None, d3rlpy=None)\n"
    subprocess.run(
        [sys.executable, "-c", f"{script}import arenalab; arenalab.nle_fighter()"], check=True
    )


def test_the_fighters_distribution_keeps_step_with_the_full_one():
    full, fighter = (
        tomllib.loads((folder / "pyproject.toml").read_text())
        for folder in (ROOT, ROOT / "packaging" / "fighter")
    )
    assert fighter["build-system"] == full["build-system"]
    assert fighter["tool"]["setuptools"] == full["tool"]["setuptools"]
    assert fighter["project"]["version"] == full["project"]["version"]
    extra = set(fighter["project"]["dependencies"]) - set(full["project"]["dependencies"])
    assert extra == {"nle==1.3.0"}

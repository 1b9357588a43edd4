import json
import re
import subprocess
import sys

import pytest

import arenalab
from arenalab._commands.main import main
from tests import commands

FIGHT = """\
player:
  tier: 3
  health: 4
  board:
    - {name: Rat Pack, attack: 4, health: 4, golden: false, keywords: [taunt]}
    - golden Kaboom Bot 6/6 divine shield
    - Alleycat
opponent: {tier: 2, board: [Harvest Golem, Cave Hydra 9/9, Maexxna]}
"""


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "fight.yaml").write_text(FIGHT)
    return tmp_path / "fight.yaml"


def test_the_command_and_the_call_agree(saved):
    done = commands.arenalab(
        "odds", saved, "--battles", 500, "--seed", 3, "--sample", "WIN", "--json"
    )
    assert (done.returncode, done.stderr) == (0, "")
    odds = arenalab.odds(saved, battles=500, seed=3, sample="win")
    assert json.loads(done.stdout) == json.loads(json.dumps(odds.to_dict()))
    assert odds.win + odds.tie + odds.loss == pytest.approx(1)


def test_the_text_shows_rates_order_and_sample(saved, capsys):
    assert main(["odds", str(saved), "--best-order", "--sample", "loss"]) == 0
    text, odds = capsys.readouterr().out, arenalab.odds(saved)
    for label, rate in (("win", odds.win), ("lethal loss", odds.lethal_loss)):
        assert re.search(rf"  {label} +{rate:.1%} +\(.*% to .*%\)", text)
    assert "(from place" in text
    assert text.splitlines()[-1].startswith("  You lose, and take")


def test_each_line_of_a_file_gets_the_odds_that_it_would_get_alone(tmp_path, capsys):
    side = {"tier": 1, "board": ["Kaboom Bot", "Rat Pack"]}
    fights = [
        {"id": name, "player": side, "opponent": side | {"board": [name, "Imp"]}}
        for name in ("Maexxna", "Imprisoner")
    ]
    (tmp_path / "f.jsonl").write_text("\n".join(map(json.dumps, fights)))
    assert main(["odds", str(tmp_path / "f.jsonl"), "--json"]) == 0
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(p["id"], p["win"]) for p in printed] == [
        (f["id"], arenalab.odds(f).win) for f in fights
    ]


def test_a_mistake_in_a_later_fight_is_all_that_is_printed(saved):
    saved.write_text(f"{FIGHT}---\n{FIGHT.replace('Kaboom', 'Kabom')}")
    done = commands.arenalab("odds", saved.name, cwd=saved.parent)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == (
        'arenalab: fight.yaml: line 10: player, minion 2: no minion "Kabom Bot" in patch 20.0.2. '
        'Did you mean "Kaboom Bot"?\n'
    )


def test_odds_load_no_heavy_library_and_write_nothing(saved, home):
    saved.write_text(FIGHT.partition("opponent")[0] + "opponent: typical\nturn: 5")
    heavy = {"torch", "dagster", "duckdb", "pandas", "pyarrow"}
    script = f"import arenalab, sys; arenalab.odds(sys.argv[1]); print({heavy} & set(sys.modules))"
    done = subprocess.run(
        [sys.executable, "-c", script, saved],
        env=commands.environment(),
        capture_output=True,
        text=True,
    )
    assert (done.stdout, home.exists()) == ("set()\n", False)

import json
import subprocess
import sys
import textwrap

import pytest

import arenalab
from arenalab._commands import advise
from arenalab._commands.main import main
from tests import commands


@pytest.fixture
def saved(tmp_path):
    """The position that --help shows, as Notepad would save it."""
    position = textwrap.dedent(advise.__doc__.partition("a position:\n")[2])
    (tmp_path / "position.yaml").write_text(position, encoding="utf-16", newline="\r\n")
    return tmp_path / "position.yaml"


def test_the_command_and_the_call_agree(saved, capsys):
    advice = arenalab.advise(saved, seed=3)
    done = commands.arenalab("advise", saved, "--seed", 3, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == json.loads(json.dumps(advice.to_dict()))
    assert main(["advise", str(saved), "--seed", "3"]) == 0
    text = capsys.readouterr().out
    moves = [move.text for option in (advice, *advice.alternatives) for move in option.moves]
    assert all(part in text for part in (*moves, *advice.board, "Alternatives", "damage taken"))


def test_a_mistake_has_no_traceback(saved, capsys):
    assert main(["advise", str(saved), "--seconds", "-2"]) == 2
    assert main(["advise", str(saved.parent)]) == 2
    assert capsys.readouterr().err.count("arenalab: ") == 2


def test_advice_loads_no_heavy_library_and_needs_no_run(saved, home):
    heavy = {"torch", "dagster", "duckdb", "pandas", "pyarrow"}
    script = (
        f"import arenalab, sys; arenalab.advise(sys.argv[1]); print({heavy} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, saved],
        env=commands.environment(),
        capture_output=True,
        text=True,
    )
    assert (done.stdout, home.exists()) == ("set()\n", False)

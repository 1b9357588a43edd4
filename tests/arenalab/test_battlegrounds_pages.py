"""The files and commands in the manual's pages for players."""

import json
import re
import shlex

from arenalab._commands.main import main
from tests.test_docs import DOCS, blocks


def test_the_fights_and_the_position_are_answered(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = DOCS / "play.md"
    names = re.findall(r"Save this as `(\S+)`", page.read_text())
    for name, text in zip(names, blocks(page, "yaml"), strict=True):
        (tmp_path / name).write_text(text)

    def printed(command):
        assert main(shlex.split(command)[1:]) == 0
        return capsys.readouterr().out

    (session,) = blocks(page, "console")
    command, _, shown = session.removeprefix("$ ").partition("\n")
    assert printed(command) == shown
    season, advice = map(printed, blocks(page, "sh"))
    assert "37.0.0" in season
    # Advice comes of floating-point weights, so its moves may differ between machines.
    assert advice.startswith(" 1. ")
    assert "Your line" in advice


def test_the_typed_game_is_reviewed(tmp_path, capsys):
    (game,) = blocks(DOCS / "review.md", "csv")
    (file := tmp_path / "typed.csv").write_text(game)
    assert main(["review", str(file), "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["turns"]) == 3

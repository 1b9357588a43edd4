"""The examples in the manual's pages on odds and advice."""

import re

import pytest

from arenalab._commands.main import main
from tests.commands import ROOT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["odds.md", "advice.md"])
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    (example,), (session,), (script,) = (
        blocks(page, kind) for kind in ("yaml", "console", "python")
    )
    command, _, shown = session.partition("\n")
    words = command.split()[2:]
    monkeypatch.chdir(tmp_path)
    (tmp_path / words[1]).write_text(example)
    assert main(words) == 0
    printed = capsys.readouterr().out
    # Advice comes of floating-point weights, so its moves may differ between machines.
    assert printed == shown if page == "odds.md" else printed.startswith(" 1. ")
    exec(script, {})
    assert capsys.readouterr().out

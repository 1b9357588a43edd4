"""A profile's name owns its rows, so two files may not share one."""

import pytest

from arenalab._commands.main import main
from arenalab.experiments.profiles.by_name import load_and_remember, load_by_name
from arenalab.warehouse.store import Warehouse
from tests.warehouse.batches import ask, staged

FIRST, SECOND = (f'base = "smoke"\nnethack.evaluation.fights_per_monster = {n}\n' for n in (3, 5))


@pytest.fixture
def files(home, tmp_path):
    """Two files named mine.toml, of which the first has run."""
    first, second = (tmp_path / folder / "mine.toml" for folder in "ab")
    for file, text in ((first, FIRST), (second, SECOND)):
        file.parent.mkdir()
        file.write_text(text)
    store = Warehouse()
    with staged(store, profile="mine") as stage:
        stage.profile_hash = load_and_remember(home, str(first)).hash
        store.commit(stage, passed=True)
    return first, second


def test_a_second_file_of_one_name_is_refused_before_any_run(home, files, capsys):
    first, second = files
    assert main(["run", "--profile", str(second), "--day", "2026-01-01"]) == 2
    assert f'the profile "mine" come from {first}' in capsys.readouterr().err
    assert ask(Warehouse(), "SELECT (SELECT count(*) FROM runs), count(*) FROM episodes") == [
        (0, 6)
    ]
    assert load_by_name(home, "mine").hash == load_and_remember(home, str(first)).hash


@pytest.mark.parametrize("change", ["edited", "moved", "renamed", "copied"])
def test_a_profile_keeps_its_name_when_its_file_is(home, files, change):
    first, second = files
    if change == "edited":
        (second := first).write_text(SECOND)
    elif change == "moved":
        first.unlink()
    elif change == "renamed":
        first.write_text(f'name = "other"\n{FIRST}')
    else:
        second.write_text(FIRST)
    load_and_remember(home, str(second))
    assert (home / "profile_links" / "mine.toml").resolve() == second

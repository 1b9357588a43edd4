"""docs/tables.md against a real run."""

import re

import pytest

from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.schema import declarations, tables
from tests.commands import ROOT

DOC = (ROOT / "docs" / "tables.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```sql\n(.*?)```", DOC, re.DOTALL)


def documented_keys(heading):
    section = DOC.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    spelled = {"run": "day, profile, run_seed", "player": "policy, variant"}
    return {
        name: ", ".join(spelled.get(column, column) for column in re.findall(r"\w+", key))
        for name, key in re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", section, re.MULTILINE)
    }


@pytest.fixture(scope="module")
def connection(smoke_run):
    with Warehouse(smoke_run.home).connect() as connection:
        yield connection


def test_every_table_is_listed_with_the_key_that_validation_checks():
    assert documented_keys("Tables") == {name: ", ".join(t.key) for name, t in tables().items()}


def test_every_view_is_listed():
    assert set(documented_keys("Views")) == {view.name for view in declarations("views")}


def test_views_have_rows_and_the_keys_that_are_documented(connection):
    empty = set()
    for view, key in documented_keys("Views").items():
        query = f"SELECT max(n) FROM (SELECT count(*) AS n FROM {view} GROUP BY {key or '()'})"
        ((most,),) = connection.execute(query).fetchall()
        assert most in (None, 1), view
        empty |= set() if most else {view}
    # The smoke run has no dqn_paper, no random policy in NetHack, and no imported game.
    unmet = {"nethack_figure_2", "nethack_normalised_scores"}
    assert empty <= {*unmet, "recorded_margins", "recorded_predictions"}


def test_normalised_scores_have_the_key_that_is_documented(made_up):
    players = [("random", "default"), ("expert", "default")]
    players += [("dqn", variant) for variant in ("seed=0", "seed=1", "wide, seed=0")]
    rows = [
        {"policy": policy, "variant": variant, "win_rate": place / 10, "monster": monster}
        for place, (policy, variant) in enumerate(players)
        for monster in ("jackal", "troll")
    ]
    made_up.add("nethack_results", rows)
    view = "nethack_normalised_scores"
    counts = made_up.ask(
        f"SELECT count(*) AS n FROM {view} GROUP BY {documented_keys('Views')[view]}"
    )
    assert counts == [{"n": 1}] * len(rows)


def test_every_table_and_column_has_a_comment(connection):
    bare = """
        SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal AND comment IS NULL
        UNION ALL SELECT view_name, '' FROM duckdb_views() WHERE NOT internal AND comment IS NULL"""
    assert connection.execute(bare).fetchall() == []


def test_the_ten_examples_return_rows(connection):
    assert len(EXAMPLES) == 10
    for example in EXAMPLES:
        assert connection.execute(example).fetchall(), example

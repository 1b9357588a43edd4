"""The views' stated keys, and the manual's queries, against a real run."""

import re

import pytest

from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.schema import declarations
from tests.test_docs import DOCS, blocks

VIEW_KEYS = {
    view.name: "".join(re.findall(r"Unique key: ([\w, ]+)\.", view.comment))
    for view in declarations("views")
}
"""A view that states no key has one row."""


@pytest.fixture(scope="module")
def connection(smoke_run):
    with Warehouse(smoke_run.home).connect() as connection:
        yield connection


def test_views_have_rows_and_the_keys_that_are_documented(connection):
    empty = set()
    for view, key in VIEW_KEYS.items():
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
    counts = made_up.ask(f"SELECT count(*) AS n FROM {view} GROUP BY {VIEW_KEYS[view]}")
    assert counts == [{"n": 1}] * len(rows)


def test_every_table_and_column_has_a_comment(connection):
    bare = """
        SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal AND comment IS NULL
        UNION ALL SELECT view_name, '' FROM duckdb_views() WHERE NOT internal AND comment IS NULL"""
    assert connection.execute(bare).fetchall() == []


def test_the_manuals_queries_return_rows(connection):
    about_studies = ("battlegrounds_tier_lists", "battlegrounds_balance")  # see test_analysts.py
    for query in (query for page in DOCS.glob("*.md") for query in blocks(page, "sql")):
        rows = connection.execute(query).fetchall()
        if not any(view in query for view in about_studies):
            assert bool(rows) == ("NOT success" not in query), query

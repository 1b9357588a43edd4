import json
import shutil

import duckdb
import pytest

from arenalab.sims.errors import InputError
from arenalab.warehouse.store import Warehouse
from tests.warehouse.batches import ask, publish, staged

COUNT = "SELECT count(*) FROM episodes"


def test_a_rerun_replaces_one_assets_rows_and_nothing_else(store):
    publish(store)
    publish(store, "others", policy="expert")
    for other in ({"day": 2}, {"profile": "other"}, {"run_seed": 1}):
        publish(store, **other)
    publish(store, seeds=range(2))
    sizes = ask(store, f"{COUNT} GROUP BY day, profile, run_seed, policy ORDER BY 1")
    assert sizes == [(2,), (6,), (6,), (6,), (6,)]
    assert ask(store, "SELECT count(DISTINCT episode_id) FROM steps") == [(26,)]
    assert ask(store, "SELECT count(*) FROM scenarios") == [(1,)]


def test_staged_rows_are_unseen_and_leave_nothing_behind(store):
    publish(store)
    with staged(store, day=2):
        assert ask(store, COUNT) == [(6,)]
    assert not list((store.home / "staging").iterdir())


def test_an_open_connection_keeps_its_view_and_blocks_nothing(store):
    publish(store)
    with duckdb.connect(store.path, read_only=True) as held:
        publish(store, seeds=range(2))
        assert held.execute(COUNT).fetchall() == [(6,)]
        assert ask(store, COUNT) == [(2,)]


def test_a_moved_home_works_whatever_its_name(store, tmp_path):
    publish(store)
    moved = shutil.copytree(store.home, tmp_path / "it's [a] day=1 *é")
    shutil.rmtree(store.home)
    assert ask(Warehouse(moved), COUNT) == [(6,)]
    with duckdb.connect(moved / "warehouse.duckdb", read_only=True) as direct:
        assert direct.execute(COUNT).fetchall() == [(6,)]


def test_no_view_uses_a_form_that_duckdb_warns_of(store):
    publish(store)
    with store.connect() as connection:
        connection.execute("CALL enable_logging(level = 'warning', storage = 'memory')")
        for (view,) in connection.sql(
            "SELECT view_name FROM duckdb_views() WHERE NOT internal"
        ).fetchall():
            connection.execute(f"FROM {view}").fetchall()
        assert connection.sql("SELECT message FROM duckdb_logs").fetchall() == []


def test_every_table_and_column_has_a_comment_and_can_be_read(store):
    publish(store)
    columns = ask(store, "SELECT table_name, comment FROM duckdb_columns() WHERE NOT internal")
    views = ask(store, "SELECT view_name, comment FROM duckdb_views() WHERE NOT internal")
    assert all(comment for _, comment in columns)
    assert all(comment.startswith(("One row per", "One row:")) for _, comment in views)
    rows = {name: len(ask(store, f"FROM {name}")) for name, _ in views}
    assert (rows["episodes"], rows["nethack_fights"], rows["models"]) == (6, 6, 0)


def test_users_can_attach_it_beside_tables_of_their_own(store):
    publish(store)
    with duckdb.connect() as own:
        own.execute(f"ATTACH '{store.path}' AS lab (READ_ONLY)")
        query = "SELECT sum(episodes) FROM lab.nethack_win_rate_by_weapon WHERE monster = 'all'"
        assert own.execute(query).fetchall() == [(6,)]


def test_an_empty_home_says_what_to_do(store):
    with pytest.raises(InputError, match="Run `arenalab run`"):
        store.connect()


@pytest.mark.parametrize(
    ("text", "cause"), [(json.dumps({"format_version": 99}), "has format 99"), ("{", "is damaged")]
)
def test_a_manifest_that_cannot_be_read_is_refused_untouched(store, text, cause):
    store.home.mkdir()
    (manifest := store.home / "manifest.json").write_text(text)
    for attempt in (store.connect, lambda: publish(store)):
        with pytest.raises(InputError, match=cause):
            attempt()
    assert list(store.home.iterdir()) == [manifest]
    assert manifest.read_text() == text

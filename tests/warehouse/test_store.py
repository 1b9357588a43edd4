import os
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from arenalab._errors import InputError
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.schema import declarations
from arenalab.warehouse.writing.catalogue import spare_folder
from tests.analysis.made_up import RUN, MadeUp
from tests.warehouse.batches import ask, publish, staged
from tests.warehouse.damage import commit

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
    publish(store, purpose="evaluation")
    publish(store, "training", purpose="online")
    columns = ask(store, "SELECT table_name, comment FROM duckdb_columns() WHERE NOT internal")
    views = ask(store, "SELECT view_name, comment FROM duckdb_views() WHERE NOT internal")
    assert all(comment for _, comment in columns)
    assert all(comment.startswith(("One row per", "One row:")) for _, comment in views)
    rows = {name: len(ask(store, f"FROM {name}")) for name, _ in views}
    assert (rows["episodes"], rows["nethack_fights"], rows["models"]) == (12, 6, 0)


def test_users_can_attach_it_beside_tables_of_their_own(store):
    publish(store, purpose="evaluation")
    with duckdb.connect() as own:
        own.execute(f"ATTACH '{store.path}' AS lab (READ_ONLY)")
        query = "SELECT sum(episodes) FROM lab.nethack_win_rate_by_weapon WHERE monster = 'all'"
        assert own.execute(query).fetchall() == [(6,)]


def test_an_empty_home_says_what_to_do(store):
    with pytest.raises(InputError, match="Run `arenalab run`"):
        store.connect()


@pytest.mark.parametrize("cause", ["has format 99", "is damaged"])
def test_a_ledger_that_cannot_be_read_is_refused_untouched(store, cause):
    store.home.mkdir()
    with closing(sqlite3.connect(ledger := store.home / "ledger.sqlite")) as newer:
        newer.execute("PRAGMA user_version = 99")
    ledger.write_bytes(text := ledger.read_bytes() if "99" in cause else b"junk" * 100)
    for attempt in (store.connect, lambda: publish(store)):
        with pytest.raises(InputError, match=cause):
            attempt()
    assert list(store.home.iterdir()) == [ledger]
    assert ledger.read_bytes() == text


@pytest.mark.parametrize("name", ["lab*", "lab[2]"])
def test_a_home_whose_name_is_a_pattern_reads_only_its_own_files(tmp_path, name):
    commit(store := Warehouse(tmp_path / name))
    shutil.copytree(store.home, tmp_path / "lab2")
    assert ask(store, COUNT) == [(6,)]
    shutil.rmtree(tmp_path / "lab2")
    assert ask(store, COUNT) == [(6,)]


@pytest.mark.parametrize("left_out", ["nothing", "ledger.sqlite"])
def test_a_read_only_copy_at_a_new_path_can_be_queried(store, left_out):
    commit(store)
    (store.home / left_out).unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(store.home, Path(folder, "copy"), symlinks=True)
        for path in (Path(folder), copy, *copy.rglob("*")):
            path.chmod(0o555)
        user = os.geteuid()
        spare_folder.cache_clear()  # the other user cannot enter one that root made
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            assert ask(Warehouse(copy), COUNT) == [(6,)]
        finally:
            os.seteuid(user)


def test_no_view_uses_the_if_that_older_clients_cannot_read():
    assert [v.name for v in declarations("views") if re.search(r"(?i)\bif\s*\(", v.sql)] == []


@pytest.mark.parametrize("number", ["inf", "nan"])
def test_a_result_that_is_not_finite_is_quarantined(store, number):
    made_up = MadeUp()
    made_up.add("nethack_results", [{"over_expert_margin": float(number)}, {"monster": "lich"}])
    with store.stage("results", RUN, "") as stage:
        stage.part().write_rows("nethack_results", made_up.ask("FROM nethack_results"))
        failures = {f.expectation: f.failed_rows for f in store.publish(stage).findings if f.blocks}
    assert failures["has no infinite number or NaN"] == 1


def test_episodes_can_be_published_without_their_steps(store):
    with staged(store) as stage:
        stage.keeps_steps = False
        assert "steps" not in store.publish(stage).rows
    assert ask(store, f"SELECT ({COUNT}), count(*) FROM steps") == [(6, 0)]
    assert not (store.home / "data" / "steps").exists()

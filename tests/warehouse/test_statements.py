import os
import random
import signal
import threading
from contextlib import closing

import pytest

from arenalab._errors import InputError
from arenalab.warehouse.integrity import DamageError
from arenalab.warehouse.statements import Session
from tests.warehouse.damage import commit, flip


@pytest.fixture
def run(store, monkeypatch):
    commit(store)
    monkeypatch.chdir(store.home)
    with closing(Session(store)) as session:
        yield lambda statements: [list(answer.rows) for answer in session.answers(statements)]


def test_no_statement_writes_over_the_homes_files(run, store, tmp_path):
    before = store.manifest()
    (tmp_path / "link.json").symlink_to(store.home / "manifest.json")
    for statement in (
        "COPY (FROM batches) TO 'manifest.json'",
        "/* é */ copy batches to manifest.json",
        'COPY batches TO "manifest.json" (FORMAT csv)',
        "COPY batches TO ('mani' || 'fest.json')",
        "EXPLAIN ANALYZE COPY batches TO './data/../manifest.json'",
        f"COPY batches TO '{tmp_path}/link.json'",
        "COPY batches TO 'warehouse.duckdb'",
        f"COPY batches TO '{tmp_path}' (FORMAT csv, PARTITION_BY day, OVERWRITE)",
        "EXPORT DATABASE 'data'",
        "SET log_query_path = 'manifest.json'",
    ):
        with pytest.raises(InputError, match="would damage the warehouse"):
            run(statement)
    assert store.manifest() == before


def test_writing_elsewhere_works(run, store, tmp_path):
    run(f"COPY (SELECT 'manifest.json' AS data) TO 'mine.csv'; COPY batches TO '{tmp_path}/b.csv'")
    assert (store.home / "mine.csv").read_text() == "data\nmanifest.json\n"
    assert (tmp_path / "b.csv").exists()


def test_temporary_views_last_and_ctrl_c_stops_only_the_query(run):
    run("CREATE TEMP VIEW mine AS SELECT 42")
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        run("SELECT sum(hash(range)) FROM range(1e15::BIGINT)")
    assert run("FROM mine") == [[(42,)]]


def test_a_query_refuses_a_damaged_table_and_no_other(run, store):
    flip(next(store.home.glob("data/scenarios/*")), random.Random(0))
    with pytest.raises(DamageError):
        run("FROM evaluated_scenarios")
    assert run("SELECT count(*) FROM episodes") == [[(6,)]]


def test_wilson_of_nothing_is_null(run):
    nothing = "SELECT wilson(NULL, 0, 1), wilson(0.5, 0, -1), wilson(0.5, NULL, 1)"
    assert run(nothing) == [[(None, None, None)]]

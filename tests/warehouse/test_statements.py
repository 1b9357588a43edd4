import os
import random
import signal
import threading
from contextlib import closing, suppress

import pytest

from arenalab._errors import InputError
from arenalab.warehouse.ledger import integrity
from arenalab.warehouse.ledger.integrity import DamageError
from arenalab.warehouse.reading.statements import Session
from tests.warehouse.damage import commit, data_files, flip


@pytest.fixture
def run(store, monkeypatch):
    commit(store)
    monkeypatch.chdir(store.home)
    with closing(Session(store)) as session:
        yield lambda statements: [list(answer.rows) for answer in session.answers(statements)]


def test_no_statement_writes_over_the_homes_files(run, store, tmp_path):
    (own := store.home / "settings.toml").write_text("# mine")
    (tmp_path / "link.toml").symlink_to(own)
    before = data_files(store.home)
    for statement in (
        "COPY (FROM batches) TO 'settings.toml'; -- and a comment",
        "/* é */ copy/* */batches to settings.toml",
        'COPY batches TO "settings.toml" (FORMAT csv)',
        "COPY batches TO ('sett' || 'ings.toml')",
        "SET VARIABLE file = 'settings.toml'; COPY batches TO (getvariable('file'))",
        "EXPLAIN ANALYZE COPY batches TO './data/../settings.toml'",
        "PREPARE later AS COPY batches TO 'settings.toml'",
        "WITH copied AS (COPY batches TO 'settings.toml') FROM copied",
        "COPY (PIVOT batches ON asset) TO 'settings.toml' WITH DELIMITER '|' CSV HEADER",
        f"COPY batches TO '{tmp_path}/link.toml'",
        "COPY batches TO 'warehouse.duckdb'",
        "COPY batches TO 'ledger.sqlite'",
        f"COPY batches TO '{tmp_path}' (FORMAT csv, PARTITION_BY day, OVERWRITE)",
        "EXPORT DATABASE 'data' (FORMAT parquet)",
    ):
        with pytest.raises(InputError, match="would damage the warehouse"):
            run(statement)
    for statement in ("SET log_query_path = 'settings.toml'", "PRAGMA profile_output = 'data/x'"):
        with pytest.raises(InputError, match="locked"):
            run(statement)
    assert (own.read_text(), data_files(store.home)) == ("# mine", before)


def test_writing_elsewhere_and_other_settings_work(run, store, tmp_path):
    run(f"""
        SET memory_limit = '1GB'; SET TimeZone = 'UTC'; SET threads = 1;
        COPY (SELECT 'ledger.sqlite' AS data) TO 'mine.csv'; -- not to data
        COPY (FROM 'mine.csv') TO '{tmp_path}/again.json';
        COPY (PIVOT batches ON asset) TO '{tmp_path}/pivot.csv';
        COPY batches TO '{tmp_path}/days' (FORMAT csv, PARTITION_BY day, OVERWRITE)""")
    assert (store.home / "mine.csv").read_text() == "data\nledger.sqlite\n"
    assert all((tmp_path / name).exists() for name in ("again.json", "pivot.csv", "days"))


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


def test_a_copy_of_damaged_rows_leaves_no_file(run, store, tmp_path):
    (file,) = store.home.glob("data/episodes/*")
    run(f"COPY episodes TO '{tmp_path}/whole.csv'")
    file.write_bytes(file.read_bytes().replace(b"parquet-cpp", b"Parquet-cpp"))
    with closing(Session(store)) as session:
        with pytest.raises(DamageError):
            list(session.answers(f"COPY episodes TO '{tmp_path}/wrong.csv'"))
        with pytest.raises(DamageError, match=r"Do not use the files just written in .*days"):
            list(session.answers(f"COPY episodes TO '{tmp_path}/days' (PARTITION_BY day)"))
    assert [path.name for path in tmp_path.glob("*.csv")] == ["whole.csv"]


def test_wilson_of_nothing_is_null(run):
    nothing = "SELECT wilson(NULL, 0, 1), wilson(0.5, 0, -1), wilson(0.5, NULL, 1)"
    assert run(nothing) == [[(None, None, None)]]


@pytest.mark.parametrize("table", ["episodes", "steps"])
def test_a_flipped_bit_in_a_log_is_refused_or_changes_no_answer(store, table, sized):
    (file,) = commit(store).files_of(table)
    intact, dice, refused = (path := store.home / file).read_bytes(), random.Random(0), 0
    queries = [f"SELECT count(*) FROM {table}", f"SELECT sum(hash(own)) FROM {table} AS own"]

    def answer(query):
        with closing(Session(store)) as session:
            return [list(answer.rows) for answer in session.answers(query)]

    expected = answer(queries[0])
    for _ in range(sized(5, 200)):
        flip(path, dice)
        with suppress(DamageError):
            assert answer(queries[0]) == expected
            refused -= 1
        with pytest.raises(DamageError, match=path.name):
            answer(queries[1])
        refused += 1
        path.write_bytes(intact)
    assert refused


def test_only_the_files_whose_rows_a_query_reads_are_read_whole(store, monkeypatch):
    wanted = [commit(store, day=day) for day in (1, 2, 3)][1].files_of("episodes")
    digest, hashed = integrity.digest, []
    monkeypatch.setattr(integrity, "digest", lambda path: hashed.append(path) or digest(path))
    with closing(Session(store)) as session:
        query = "SELECT count(DISTINCT seed) FROM episodes WHERE day = '2026-01-02'"
        assert [list(answer.rows) for answer in session.answers(query)] == [[(6,)]]
    assert hashed == [store.home / file for file in wanted]

"""Users' own DuckDB connections to `warehouse.duckdb`."""

import os
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest

from arenalab._errors import InputError
from arenalab.warehouse.reading.statements import Session
from arenalab.warehouse.upkeep.housekeeping import clean
from tests.warehouse.batches import ask
from tests.warehouse.damage import commit

LOWEST_CLIENT = "1.5.0"
COUNT = "SELECT count(*) FROM episodes"
CLIENT = """
import duckdb, sys
held = []
for line in sys.stdin:
    print(eval(line), flush=True)
"""


def client(**environment):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", CLIENT], env=os.environ | environment, **pipes)


def tell(process, line):
    print(line, file=process.stdin, flush=True)
    return process.stdout.readline().strip()


@pytest.mark.parametrize("ending", ["closes first", "closes later", "is killed"])
def test_a_read_write_client_locks_nobody_out_and_keeps_its_tables(store, ending, caplog):
    commit(store)
    with client() as process:
        tell(process, f"held.append(duckdb.connect({str(store.path)!r}))")
        tell(process, "held[0].execute('CREATE TABLE mine AS SELECT seed FROM episodes')")
        assert ask(store, COUNT) == [(6,)]
        if ending == "closes first":
            tell(process, "held[0].close()")
        commit(store, day=2)
        if ending == "is killed":
            process.kill()
    clean(store)
    (kept,) = store.home.glob("own_tables/*.duckdb")
    assert caplog.text.count(str(kept)) == 1
    with duckdb.connect(kept) as own:
        assert own.execute("SELECT count(*) FROM mine").fetchall() == [(6,)]
    with closing(Session(store)) as session, pytest.raises(InputError, match=kept.name):
        list(session.answers("FROM mine"))


def test_a_client_that_makes_nothing_leaves_nothing(store):
    commit(store)
    with duckdb.connect(store.path) as plain:
        assert plain.execute(COUNT).fetchall() == ask(store, COUNT) == [(6,)]
        commit(store, day=2)
    os.utime(store.path)  # as a copy of the home does
    commit(store, day=3)
    assert not (store.home / "own_tables").exists()


@pytest.mark.soak
def test_the_lowest_client_reads_every_view_and_reconnects_to_new_rows(store, tmp_path, soak_only):
    install = [
        "pip",
        "install",
        "-q",
        "--target",
        tmp_path / "old",
        f"duckdb=={LOWEST_CLIENT}",
    ]
    subprocess.run([sys.executable, "-m", *install], check=True)
    commit(store, purpose="evaluation")
    connect = f"held.append(duckdb.connect({str(store.path)!r}, read_only=True))"
    with client(PYTHONPATH=str(tmp_path / "old")) as process:
        assert tell(process, "duckdb.__version__") == LOWEST_CLIENT
        tell(process, connect)
        for (name,) in ask(store, "SHOW TABLES"):
            rows = tell(process, f"held[0].sql('FROM {name}').to_arrow_table().num_rows")
            assert rows == str(len(ask(store, f"FROM {name}"))), name
        commit(store, day=2)
        tell(process, connect)
        counts = tell(process, f"[own.execute({COUNT!r}).fetchall()[0][0] for own in held]")
    assert counts == "[6, 12]"

"""Crashes, full disks and rivals for the warehouse."""

import multiprocessing
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count

import duckdb
import pytest

from arenalab.warehouse.ledger import run_log
from arenalab.warehouse.ledger.records import Attempt
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep import housekeeping
from arenalab.warehouse.upkeep.doctor import check
from arenalab.warehouse.upkeep.space import shortage
from tests.commands import main, sql, wait_for
from tests.warehouse.batches import ask, publish, staged
from tests.warehouse.damage import commit, data_files

pytestmark = pytest.mark.soak

BROKEN = """SELECT count(*) FROM episodes FULL JOIN (SELECT episode_id, count(*) AS n FROM steps
    GROUP BY ALL) USING (episode_id) WHERE n IS DISTINCT FROM steps + 1"""


@pytest.fixture(scope="module")
def processes():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    return context


def write_batches(home, asset, first, acknowledged, last=None):
    """Skips validation, which writes nothing, so that nearly all the time is spent writing."""
    store = Warehouse(home)
    for number in count(first) if last is None else range(first, last):
        with staged(store, asset, run_seed=number, profile=asset, seeds=range(2)) as stage:
            store.commit(stage, passed=True)
        acknowledged.value = number


def batch_sizes(connection):
    return dict(
        connection.execute("SELECT run_seed, count(*) FROM episodes GROUP BY ALL").fetchall()
    )


def test_killed_writers_lose_nothing_and_show_no_half_batch(store, processes, sized):
    dice, promised = random.Random(0), set()
    for round_number in range(sized(5, 50)):
        first, acknowledged = 1000 * round_number, processes.RawValue("q", -1)
        writer = processes.Process(
            target=write_batches, args=(store.home, "a", first, acknowledged)
        )
        writer.start()
        wait_for(lambda: acknowledged.value >= 0)  # noqa: B023
        time.sleep(dice.uniform(0, 0.6))
        writer.kill()
        writer.join()
        promised.update(range(first, acknowledged.value + 1))
        for connect in (
            lambda: duckdb.connect(store.path.resolve(), read_only=True),
            store.connect,
        ):
            with connect() as connection:
                sizes = batch_sizes(connection)
                assert promised <= set(sizes)
                assert set(sizes.values()) == {2}
                assert connection.execute(BROKEN).fetchall() == [(0,)]
        assert check(store.home).faults == {}
    publish(store)
    assert not list((store.home / "staging").iterdir())


def test_writers_and_readers_never_fail_or_block_each_other(store, processes, sized):
    publish(store, seeds=range(2), run_seed=999)
    batches, counters = sized(4, 60), [processes.RawValue("q", -1) for _ in range(2)]
    with holding(store, read_only=False):
        writers = [
            processes.Process(
                target=write_batches,
                args=(store.home, f"w{n}", n * batches, counter, (n + 1) * batches),
            )
            for n, counter in enumerate(counters)
        ]
        for writer in writers:
            writer.start()
        wait_for(lambda: max(counter.value for counter in counters) >= 0)
        while any(writer.is_alive() for writer in writers):
            with duckdb.connect(store.path, read_only=True) as direct:
                assert direct.execute(BROKEN).fetchall() == [(0,)]
            assert ask(store, BROKEN) == [(0,)]
    assert [writer.exitcode for writer in writers] == [0, 0]
    assert ask(store, "SELECT count(*) FROM episodes") == [(2 + 4 * batches,)]


@contextmanager
def holding(store, read_only):
    """A client in another process. Yields a function that has it count the steps."""
    script = f"""
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only={read_only})
for _ in sys.stdin:
    print(connection.execute("SELECT count(t) FROM steps").fetchall()[0][0], flush=True)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, store.path], **pipes) as client:

        def count_steps():
            print(file=client.stdin, flush=True)
            return int(client.stdout.readline())

        count_steps()
        yield count_steps


def test_files_are_collected_only_when_no_client_needs_them(store, monkeypatch):
    publish(store)
    with holding(store, True) as one, holding(store, True) as another:
        steps = one()
        publish(store, seeds=range(10, 12))
        monkeypatch.setattr(housekeeping, "GRACE_SECONDS", -1)
        housekeeping.tidy(store)
        assert one() == another() == steps
    housekeeping.tidy(store)
    assert data_files(store.home) == set(store.ledger().batches[0].files)
    assert ask(store, BROKEN) == [(0,)]


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user cannot mount a small file system")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_loses_nothing_and_the_next_write_succeeds(small_disk, sized):
    store, filler, failures = Warehouse(small_disk / "home"), small_disk / "filler", 0
    publish(store, seeds=range(2))
    for attempt, room in enumerate(range(0, 1_200_000, sized(150_000, 12_000)), start=1):
        before = ask(store, "SELECT count(*) FROM episodes")[0][0]
        filler.write_bytes(bytes(max(0, shutil.disk_usage(small_disk).free - room)))
        try:
            with staged(store, run_seed=attempt % 3, seeds=range(attempt, attempt + 2)) as stage:
                store.commit(stage, passed=True)
        except OSError as error:
            assert "space" in str(error)  # noqa: PT017
            failures += 1
        assert ask(store, "SELECT count(*) FROM episodes")[0][0] >= before
        assert ask(store, BROKEN) == [(0,)]
        assert check(store.home).faults == {}
        filler.unlink()
        for old in store.home.glob("catalogues/*.duckdb"):
            os.utime(old, (0, 0))
        housekeeping.tidy(store)
    assert 0 < failures < attempt
    publish(store, day=2)


@pytest.mark.parametrize(
    "command", ["clean --keep-step-days 1", "forget --day 2026-01-01 --profile test"]
)
def test_a_full_disk_can_be_queried_and_one_command_frees_space(small_disk, command, monkeypatch):
    monkeypatch.setenv("ARENALAB_HOME", str(small_disk / "home"))
    monkeypatch.setattr(tempfile, "tempdir", str(small_disk))
    monkeypatch.setattr(housekeeping, "FULL_BYTES", 0)
    store = Warehouse()
    old, new = commit(store, day=1, seeds=range(300)), commit(store, day=2)
    housekeeping.clean(store)  # so that only the reserve is left to give back
    run_log.append(store.home, Attempt(partition=new.partition, launched_by="ui"))  # then killed
    (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free))
    assert "arenalab clean" in shortage(store.home)
    assert sql("SELECT status FROM runs") == [{"status": "killed"}]
    assert main(command.split()) == 0
    assert data_files(store.home).isdisjoint(old.files_of("steps"))
    assert sql("SELECT count(DISTINCT episode_id) AS kept FROM steps") == [{"kept": 6}]
    assert check(store.home).faults == {}

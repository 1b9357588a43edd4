import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
from distributed import Client, LocalCluster

from arenalab.experiments.cluster import Cluster
from arenalab.sims.errors import InputError
from arenalab.warehouse.manifest import Partition
from arenalab.warehouse.staging import Part
from arenalab.warehouse.store import Warehouse
from tests.assets.test_assets import materialise
from tests.commands import SMOKE_DAY, arenalab, environment, wait_for
from tests.warehouse.batches import ask

pytestmark = pytest.mark.soak

# Workers load this at their start. The first to take a step of an episode is killed there.
FATAL = """
import os, signal
from arenalab.sims.simulator import Simulator

def step_unless_first(simulator, actions, step=Simulator.step):
    try:
        os.mkdir("killed")
    except FileExistsError:
        return step(simulator, actions)
    os.kill(os.getpid(), signal.SIGKILL)

Simulator.step = step_unless_first
"""
SPREAD = (
    "nethack_behaviour_episodes",
    "nethack_evaluation_episodes",
    "battlegrounds_six_turn_episodes",
    "battlegrounds_turn_results",
)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, which have a home and a working directory of their own."""
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "fatal.py").write_text(FATAL)
    with ExitStack() as stack:

        def start(*words):
            command = [
                sys.executable,
                "-m",
                "dask",
                *words,
                "--host",
                "127.0.0.1",
                "--no-dashboard",
            ]
            process = subprocess.Popen(command, env=environment(elsewhere / "home"), cwd=elsewhere)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        loopback = ("--dashboard-address", "127.0.0.1:0")
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json", *loopback)
        wait_for((elsewhere / "scheduler.json").exists)
        with Client(scheduler_file=elsewhere / "scheduler.json") as client:
            address = client.scheduler.address
            options = ("--nthreads", "1", "--no-nanny", "--preload", "fatal.py", *loopback)
            workers = [start("worker", address, *options) for _ in range(2)]
            client.wait_for_workers(2, 120)
        yield address, workers
    assert not (elsewhere / "home").exists()


def test_a_cluster_that_loses_a_worker_gives_the_rows_of_a_local_run(smoke_home, cluster, sized):
    (address, workers), store = cluster, Warehouse()
    tables = (
        "episodes",
        "steps",
        "nethack_results",
        "battlegrounds_turn_results",
        "battlegrounds_lobby_results",
    )
    rows = [f"SELECT count(*), sum(hash(r)) FROM {table} AS r" for table in tables]
    local, batches = [ask(store, query) for query in rows], set(store.manifest().batches)
    assets = sized(SPREAD, [batch.asset for batch in batches])
    assert materialise(*assets, cluster=address).success
    assert {batch.asset for batch in set(store.manifest().batches) - batches} == set(assets)
    assert sorted(worker.poll() or 0 for worker in workers) == [-9, 0]
    assert [ask(store, query) for query in rows] == local


@pytest.mark.parametrize(
    ("fault", "kind", "message"),
    [
        ("recursion", RuntimeError, "RecursionError"),
        ("input", InputError, "^no such policy$"),
        ("disk", OSError, "^the disk is full$"),
    ],
)
def test_a_failure_on_a_worker_reaches_the_run(tmp_path, fault, kind, message):
    def fill(part, progress):
        if fault == "input":
            raise InputError("no such policy")
        if fault == "disk":
            raise OSError("the disk is full")
        fill(part, progress)

    part = Part(tmp_path, Partition(day=SMOKE_DAY, profile="test", run_seed=0), 0)
    with (
        LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as local,
        closing(Cluster(local.scheduler_address)) as connection,
        pytest.raises(kind, match=message),
    ):
        connection.submit(fill, part).result(timeout=60)


def test_an_address_without_a_scheduler_is_named():
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        done = arenalab("run", "--profile", "smoke", "--cluster", address)
    assert done.returncode != 0
    assert f"No dask scheduler answers at {address}" in done.stderr
    assert "Traceback" not in done.stderr

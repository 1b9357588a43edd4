import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from unittest import mock

import pytest
from distributed import Client, LocalCluster

from arenalab._errors import InputError
from arenalab.experiments.cluster import Cluster
from arenalab.experiments.workers import Task, Workers
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Stage, Warehouse
from arenalab.warehouse.writing.staging import Part
from tests.arenalab.serving import SMALLEST
from tests.assets.test_assets import materialise
from tests.commands import SMOKE_DAY, arenalab, environment, wait_for
from tests.experiments.tasks import hang
from tests.warehouse.batches import ask

pytestmark = pytest.mark.soak

PARTITION = Partition(day=SMOKE_DAY, profile="smoke", run_seed=0)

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
# It leaves a mark in the working directory of whichever process plays it.
OWN_POLICY = """
import pathlib

def first(observation):
    pathlib.Path("played").touch()
    return observation["legal"][0]
"""
OWN_PROFILE = f"""{SMALLEST}
nethack.policies.first = "own:first"
battlegrounds.six_turns = {{ games = 60, policies = ["expert", "mcts_paper"] }}
"""
SPREAD = (
    "nethack_behaviour_episodes",
    "nethack_evaluation_episodes",
    "battlegrounds_six_turn_episodes",
    "battlegrounds_turn_results",
)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler without ArenaLab, and two workers with a home and a folder of their own."""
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
        bare = ("--preload", "import sys; sys.modules['arenalab'] = None")
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json", *loopback, *bare)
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
    local, batches = [ask(store, query) for query in rows], set(store.ledger().batches)
    assets = sized(SPREAD, [batch.asset for batch in batches])
    assert materialise(*assets, cluster=address).success
    assert {batch.asset for batch in set(store.ledger().batches) - batches} == set(assets)
    assert sorted(worker.poll() or 0 for worker in workers) == [-9, 0]
    assert [ask(store, query) for query in rows] == local


def test_the_command_plays_a_users_policy_and_six_turn_games_there(soak_only, cluster, tmp_path):
    (tmp_path / "own.py").write_text(OWN_POLICY)
    (profile := tmp_path / "spread.toml").write_text(OWN_PROFILE)
    words = ["run", "--profile", profile, "--day", SMOKE_DAY]
    for asset in ("online_models", "offline_models"):
        words += ["--select", f"nethack_{asset}"]
    words += [word for asset in SPREAD for word in ("--select", asset)]
    rows = []
    for name, where in (("spread", ["--cluster", cluster[0]]), ("local", [])):
        (folder := tmp_path / name).mkdir()
        done = arenalab(*words, *where, home=folder / "home", cwd=folder)
        assert done.returncode == 0, done.stderr
        store = Warehouse(folder / "home")
        tables = ("episodes", "steps", "battlegrounds_turn_results")
        rows.append([ask(store, f"SELECT count(*), sum(hash(r)) FROM {t} AS r") for t in tables])
    assert rows[0] == rows[1]
    assert {mark.parent.name for mark in tmp_path.glob("*/played")} == {"elsewhere", "local"}


def test_a_cluster_that_lost_every_worker_is_named_and_given_up_on(tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with (
        LocalCluster(n_workers=1, processes=False, **options) as local,
        closing(Workers(1, local.scheduler_address, stall_minutes=0.02)) as workers,
    ):
        local.scale(0)
        wait_for(lambda: not local.scheduler.workers)
        with pytest.raises(TimeoutError, match=r"policy mine on the cluster .* has no workers"):
            workers.run(
                Stage(tmp_path, "games", PARTITION, ""),
                [Task(hang, 1, "policy mine")],
                anywhere=True,
            )
        wait_for(lambda: not local.scheduler.tasks)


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

    part = Part(tmp_path, PARTITION, 0)
    with (
        LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as local,
        closing(Cluster(local.scheduler_address)) as connection,
        pytest.raises(kind, match=message),
    ):
        connection.submit(fill, part).result(timeout=60)


def test_a_scheduler_that_goes_away_is_named(soak_only, tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with (
        LocalCluster(n_workers=1, processes=False, **options) as local,
        closing(Workers(1, local.scheduler_address)) as workers,
    ):
        local.scale(0)
        wait_for(lambda: not local.scheduler.workers)
        threading.Timer(1, local.sync, [local.scheduler.close]).start()
        for _ in ("during an asset", "before the next"):
            with pytest.raises(ConnectionError, match=r"scheduler at tcp://.* went away"):
                workers.run(Stage(tmp_path, "a", PARTITION, ""), [Task(hang, 1)], anywhere=True)


def test_a_worker_without_this_version_of_the_package_is_refused(tmp_path):
    def forget_package():
        for name in [name for name in sys.modules if name.startswith("arenalab")]:
            sys.modules[name] = None

    with (
        LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as local,
        closing(Cluster(local.scheduler_address)) as connection,
        Client(local) as client,
    ):
        with (
            mock.patch("arenalab.experiments.cluster.package_version", return_value="9.9"),
            pytest.raises(InputError, match=r"does not have ArenaLab 9\.9\. .* It has"),
        ):
            connection.submit(hang, Part(tmp_path, PARTITION, 0)).result(timeout=60)
        client.run(forget_package)
        with pytest.raises(InputError, match=r"does not have ArenaLab .* Install it on each"):
            connection.submit(hang, Part(tmp_path, PARTITION, 0)).result(timeout=60)


def test_an_address_without_a_scheduler_is_named():
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        done = arenalab("run", "--profile", "smoke", "--cluster", address)
    assert done.returncode != 0
    assert f"No dask scheduler answers at {address}" in done.stderr
    assert "Traceback" not in done.stderr

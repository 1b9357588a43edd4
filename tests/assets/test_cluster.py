import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import Client

from tests.commands import SMOKE_DAY, arenalab, environment, sql, wait_for

pytestmark = pytest.mark.soak

# The first worker to meet this policy in the middle of its task is killed.
FATAL = """
import os, pathlib, signal, sys

def first(observation):
    if "distributed.cli.dask_worker" in sys.modules:
        try:
            pathlib.Path(__file__).with_name("killed").mkdir()
        except FileExistsError:
            pass
        else:
            os.kill(os.getpid(), signal.SIGKILL)
    return observation["legal"][0]
"""
PROFILE = """
base = "smoke"
battlegrounds = {{ online = false, offline = false, six_turns.games = {games} }}
nethack = {{ offline = false, policies.first = "fatal:first" }}
"""


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, which have a home and a working directory of their own."""
    (elsewhere := tmp_path / "elsewhere").mkdir()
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
            workers = [
                start("worker", address, "--nthreads", "1", "--no-nanny", *loopback)
                for _ in range(2)
            ]
            client.wait_for_workers(2, 120)
        yield address, workers
    assert not (elsewhere / "home").exists()


def test_a_cluster_that_loses_a_worker_gives_the_rows_of_a_local_run(cluster, tmp_path, sized):
    address, workers = cluster
    (tmp_path / "fatal.py").write_text(FATAL)
    (profile := tmp_path / "spread.toml").write_text(PROFILE.format(games=sized(2, 60)))
    rows = []
    for home, where in ((tmp_path / "local", []), (tmp_path / "spread", ["--cluster", address])):
        done = arenalab("run", "--profile", profile, "--day", SMOKE_DAY, *where, home=home)
        assert done.returncode == 0, done.stderr
        tables = ("episodes", "steps", "nethack_results", "battlegrounds_lobby_results")
        rows.append([sql(f"SELECT count(*), sum(hash(r)) FROM {t} AS r", home) for t in tables])
    assert sorted(worker.poll() or 0 for worker in workers) == [-9, 0]
    assert rows[0] == rows[1]


def test_an_address_without_a_scheduler_is_named():
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        done = arenalab("run", "--profile", "smoke", "--cluster", address)
    assert done.returncode != 0
    assert f"No dask scheduler answers at {address}" in done.stderr
    assert "Traceback" not in done.stderr

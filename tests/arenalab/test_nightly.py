"""`arenalab ui`: the real web server and daemon, at work beside other runs."""

import os
import shutil
import socket
import subprocess
import sys
import time
from datetime import UTC, date, datetime, timedelta

import psutil
import pytest

from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.partitions import add_partitions
from arenalab.warehouse.store import Warehouse
from tests.arenalab.serving import SMALLEST, graphql, serving
from tests.arenalab.test_run import is_alive
from tests.commands import COMMAND, ROOT, arenalab, environment, wait_for
from tests.pipelines.switch import switch_on
from tests.test_docs import blocks
from tests.warehouse.batches import ask
from tests.warehouse.test_faults import BROKEN, holding

BACKFILL = """mutation {
    launchPartitionBackfill(backfillParams: {
        assetSelection: [{path: ["nethack", "behaviour_episodes"]}],
        partitionNames: ["night/2026-02-01/0"]
    }) { __typename }
}"""
PREVIEW = """mutation {
    scheduleDryRun(selectorData: {
        repositoryLocationName: "pipelines.definitions",
        repositoryName: "__repository__",
        scheduleName: "nightly"
    }, timestamp: 1772445600) {
        ... on DryRunInstigationTick { evaluationResult { runRequests { runKey } } }
    }
}"""
NIGHT = f"""{SMALLEST}
battlegrounds.behaviour = false
battlegrounds.six_turns = {{ games = 2, stand_in_games = 1, policies = ["expert"] }}
"""


def test_a_late_schedule_a_backfill_and_another_run_go_on_while_clients_read(home, tmp_path):
    """The schedule was switched on in the UI two nights ago, so it fires as soon as the UI is back.

    The backfill has no config, and its profile is not the home's default.
    """
    (profile := tmp_path / "night.toml").write_text(NIGHT)
    due, store = datetime.now(UTC) - timedelta(hours=1), Warehouse()
    nightly = f'{{ time = "{due:%H:%M}", profile = "{profile}", seed = 7, catch_up = 0 }}'
    settings = f'time_zone = "UTC"\nnightly = {nightly}'
    wanted = {
        (date(2026, 2, 1), 0, "ui", "succeeded"),
        (date(2026, 2, 2), 0, "command", "succeeded"),
        (date(2026, 2, 3), 0, "command", "succeeded"),
        (due.date() - timedelta(1), 7, "schedule", "missed"),
        (due.date(), 7, "schedule", "succeeded"),
    }
    beside = [*COMMAND, "run", "--select", "nethack_behaviour_episodes", "--profile", profile]
    beside += ["--day", "2026-02-03", "--nights", "2"]
    days = {"last_day": "2026-02-01", "profile": str(profile)}
    with open_instance(home) as instance:
        add_partitions.execute_in_process({"ops": {"add_days": {"config": days}}}, instance)
        switch_on(instance, due - timedelta(hours=36), f"{due.minute} {due.hour} * * *")

    def all_ended():
        time.sleep(3)
        assert ask(store, BROKEN) == [(0,)]
        ended = "SELECT day, run_seed, launched_by, status FROM runs WHERE status <> 'running'"
        found = set(ask(store, ended))
        assert found <= wanted, ask(store, "FROM runs")
        return found == wanted

    with serving(home, settings) as (url, _), subprocess.Popen(beside, env=environment()) as run:
        assert "LaunchBackfillSuccess" in str(graphql(url, BACKFILL))
        wait_for((home / "ledger.sqlite").exists, 600)
        store.relink()
        with holding(store, read_only=True) as count_steps:
            steps = count_steps()
            wait_for(all_ended, 900)
            assert (run.wait(), count_steps()) == (0, steps)
    report = (home / "reports" / "night.html").read_text()
    assert report.index("1 night failed or was missed") < report.index("Win rates")


@pytest.mark.soak
def test_a_code_server_that_dies_is_started_again(home, soak_only):
    def code_servers():
        family = psutil.Process().children(recursive=True)
        return {one for one in family if is_alive(one) and "grpc" in one.cmdline()}

    with serving(home, "") as (url, _):
        killed = wait_for(code_servers)
        for server in killed:
            server.kill()
        wait_for(lambda: code_servers() - killed, 180)
        wait_for(lambda: "climb/" in str(graphql(url, PREVIEW)), 180)


@pytest.mark.soak
def test_systemd_accepts_the_documented_unit(tmp_path, soak_only):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not on the path")
    (unit,) = blocks(ROOT / "docs" / "nights.md", "ini")
    (program := tmp_path / "arenalab" / ".venv" / "bin" / "arenalab").parent.mkdir(parents=True)
    program.symlink_to(sys.executable)
    (file := tmp_path / "arenalab.service").write_text(unit)
    user = {"PATH": os.environ["PATH"], "HOME": tmp_path, "XDG_RUNTIME_DIR": tmp_path}
    words = ["systemd-analyze", "--user", "verify", file]
    done = subprocess.run(words, env=user, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "arenalab.service" not in done.stderr


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = arenalab("ui", "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "Address already in use. Choose another with --port." in done.stderr

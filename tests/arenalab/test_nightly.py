"""`arenalab ui`: the real web server and daemon, at work beside other runs."""

import socket
import subprocess
import time
from datetime import UTC, datetime, timedelta

from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.partitions import add_partitions
from arenalab.warehouse.store import Warehouse
from tests.arenalab.serving import SMALLEST, graphql, serving
from tests.commands import COMMAND, arenalab, environment, wait_for
from tests.warehouse.batches import ask
from tests.warehouse.test_faults import BROKEN, holding

BACKFILL = """mutation {
    launchPartitionBackfill(backfillParams: {
        assetSelection: [{path: ["nethack", "behaviour_episodes"]}],
        partitionNames: ["2026-02-01 night seed 0", "2026-02-02 night seed 0"]
    }) { __typename }
}"""


def test_the_schedule_a_backfill_and_another_run_go_on_while_clients_read(smoke_home, tmp_path):
    """One test, as the others fill the wait for the schedule's minute.

    The backfill has no config, and its profile is not the home's default.
    """
    (profile := tmp_path / "night.toml").write_text(SMALLEST)
    due, store = datetime.now(UTC) + timedelta(seconds=100), Warehouse()
    nightly = f'{{ enabled = true, time = "{due:%H:%M}", profile = "{profile}", seed = 7 }}'
    settings = f'time_zone = "UTC"\nnightly = {nightly}'
    wanted = {
        ("nethack_behaviour_episodes", "2026-02-01", 0),
        ("nethack_behaviour_episodes", "2026-02-02", 0),
        ("nethack_results", "2026-02-03", 0),
        ("nethack_results", str(due.date()), 7),
        ("battlegrounds_lobby_results", str(due.date()), 7),
    }
    beside = [*COMMAND, "run", "--only", "nethack", "--day", "2026-02-03"]
    beside += ["--profile", profile]
    days = {"first_day": "2026-02-01", "last_day": "2026-02-02", "profile": str(profile)}
    with open_instance(smoke_home) as instance:
        add_partitions.execute_in_process({"ops": {"add_days": {"config": days}}}, instance)
    store.relink()
    with holding(store, read_only=True) as count_steps, serving(smoke_home, settings) as url:
        steps = count_steps()
        assert "LaunchBackfillSuccess" in str(graphql(url, BACKFILL))
        with subprocess.Popen(beside, env=environment()) as run:

            def all_published():
                time.sleep(1)
                assert ask(store, BROKEN) == [(0,)]
                batches = (
                    "SELECT asset, day::VARCHAR, run_seed FROM batches WHERE profile = 'night'"
                )
                return wanted <= set(ask(store, batches))

            wait_for(all_published, 600)
        assert (run.returncode, count_steps()) == (0, steps)


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = arenalab("ui", "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "Address already in use. Choose another with --port." in done.stderr

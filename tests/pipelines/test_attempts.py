"""The rows of `runs`, from real Dagster runs."""

import os
import signal
import threading

import dagster as dg
import duckdb
import pytest

from arenalab._errors import InputError
from arenalab.assets.failures import plain_failures
from arenalab.assets.partitions import runs
from arenalab.experiments.home_settings import Notify
from arenalab.pipelines.attempts import record_failed_starts
from arenalab.pipelines.liveness import liveness
from arenalab.pipelines.resources import RunSettings
from arenalab.warehouse.store import Warehouse
from tests.warehouse.batches import ask

KEY = "smoke/2026-03-01/0"
ROWS = "SELECT status, assets, error FROM runs ORDER BY started_at"


def run(work, key=KEY, instance=None, **config):
    """Two assets that do not depend on each other. Returns how often the work was begun."""
    begun = []

    def asset(name):
        @dg.asset(name=name, partitions_def=runs, required_resource_keys={"run", "liveness"})
        def materialise() -> None:
            begun.append(name)
            with plain_failures():
                work()

        return materialise

    instance = instance or dg.DagsterInstance.ephemeral()
    instance.add_dynamic_partitions("runs", [key])
    resources = {"run": RunSettings(**config), "liveness": liveness}
    dg.materialize(
        [asset("a"), asset("b")],
        instance=instance,
        resources=resources,
        partition_key=key,
        raise_on_error=False,
    )
    return len(begun)


def test_each_attempt_has_a_row_and_the_report_follows(home):
    def refuse():
        raise InputError("no good")

    assert run(list, learners=["dqm"]) == 0
    assert run(refuse) == 2
    assert "b: no good" in (home / "reports" / "smoke.html").read_text()
    assert run(list) == 2
    assert "no good" not in (home / "reports" / "smoke.html").read_text()
    assert ask(Warehouse(), ROWS) == [
        ("failed", ["a", "b"], 'smoke has no learner "dqm". Did you mean "dqn"?'),
        ("failed", ["a", "b"], "a: no good\nb: no good"),
        ("succeeded", ["a", "b"], None),
    ]


def test_a_learner_that_no_asset_of_the_run_trains_is_refused():
    assert run(list, learners=["dqn"]) == 0
    ((_, _, error),) = ask(Warehouse(), ROWS)
    assert error.startswith('No asset of this run trains "dqn". Materialise ')
    assert "nethack_online_models" in error


@pytest.mark.parametrize("key", ["2026-03-01_smoke", "smoek/2026-03-01/0", "smoke/2999-01-01/0"])
def test_a_mistyped_partition_starts_no_asset_and_does_not_stay(key):
    instance = dg.DagsterInstance.ephemeral()
    assert run(list, key, instance) == 0
    assert instance.get_dynamic_partitions("runs") == []


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_during_a_query_ends_the_run(stop):
    def query():
        with duckdb.connect() as connection:
            threading.Timer(0.3, os.kill, (os.getpid(), stop)).start()
            connection.execute(
                "SET threads = 1; SELECT sum(hash(range)) FROM range(1e11::BIGINT)"
            ).fetchall()

    assert run(query) == 1
    assert ask(Warehouse(), "SELECT status FROM runs") == [("interrupted",)]


def test_a_run_that_never_started_gets_one_row():
    instance = dg.DagsterInstance.ephemeral()
    for tags in ({"dagster/partition": KEY, "dagster/schedule_name": "nightly"}, {}):
        instance.report_run_failed(instance.add_run(dg.DagsterRun("job", tags=tags)))
    for _ in range(2):
        record_failed_starts(instance, Notify())
    assert ask(Warehouse(), "SELECT launched_by, status FROM runs") == [("schedule", "failed")]

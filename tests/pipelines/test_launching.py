import logging
import threading
import time

import pytest

from arenalab._files import locked
from arenalab.assets.failures import plain_failures
from arenalab.experiments.profiles.loading import load_profile
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.launching import Request, run_nights
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.run_log import attempts
from tests.commands import wait_for

NIGHTS = [Partition(day=f"2026-03-0{day}", profile="smoke", run_seed=0) for day in (1, 2)]


def run(nights, show_results, asset="nethack_earlier_nights"):
    request = Request("smoke", None, [asset], "")
    return run_nights(load_profile("smoke"), nights, request, show_results)


def test_nights_run_in_order_and_stop_at_a_failure(home):
    shown = []
    assert run(NIGHTS, shown.append) == []
    (failure,) = run(NIGHTS, shown.append, "nethack_results")
    assert failure.startswith("nethack_results: Materialise")
    assert shown == NIGHTS
    assert [(a.partition.day.day, a.launched_by, a.status) for a in attempts(home)] == [
        (1, "command", "succeeded"),
        (2, "command", "succeeded"),
        (1, "command", "failed"),
    ]


def test_a_partition_is_locked_until_its_results_are_shown_and_a_second_run_waits(home, caplog):
    def finds_it_locked(night):
        with pytest.raises(BlockingIOError), locked(*(home / "locks").iterdir(), wait=False):
            pass

    def other_run():
        with locked(*(home / "locks").iterdir()):
            holding.set()
            wait_for(lambda: "Waiting for other runs of smoke with seed 0" in caplog.text)
            meanwhile.extend(attempts(home))

    run(NIGHTS[:1], finds_it_locked)
    caplog.set_level(logging.INFO, "arenalab.progress")
    holding, meanwhile = threading.Event(), []
    threading.Thread(target=other_run).start()
    holding.wait()
    run(NIGHTS[:1], finds_it_locked)
    assert (len(meanwhile), len(attempts(home))) == (1, 2)


def test_the_time_limit_stops_a_run_of_the_command_line_and_is_told(home, monkeypatch):
    def hang(*_, **__):
        with plain_failures():
            time.sleep(60)

    with open_instance(home):
        settings = home / "dagster" / "dagster.yaml"
    settings.write_text(settings.read_text().replace("43200", "1"))
    (home / "settings.toml").write_text(f'notify.command = "cat > {home}/told"')
    monkeypatch.setattr("arenalab.assets.history.named_seed", hang)
    with pytest.raises(KeyboardInterrupt):
        run(NIGHTS, print)
    assert [attempt.status for attempt in attempts(home)] == ["interrupted"]
    assert "The run was stopped at its time limit" in (home / "told").read_text()

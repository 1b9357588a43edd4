import logging
import signal
from contextlib import closing
from functools import partial

import pytest

from arenalab.experiments import workers as module
from arenalab.experiments.workers import Task, Workers
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Stage
from tests.experiments import tasks


@pytest.fixture
def stage(tmp_path):
    return Stage(tmp_path, "games", Partition(day="2026-03-01", profile="test", run_seed=0), "")


def test_a_task_that_hangs_is_named_then_timed_out_and_holds_up_no_other(
    stage, caplog, monkeypatch
):
    monkeypatch.setattr(module, "_REPORT_SECONDS", 0.05)
    monkeypatch.setattr(module, "_STILL_SECONDS", 0.05)
    caplog.set_level(logging.INFO, "arenalab.progress")
    with closing(Workers(1, stall_minutes=0.05)) as workers:
        with pytest.raises(TimeoutError, match=r"0\.05 minutes while waiting for policy slow\. "):
            workers.run(stage, [Task(tasks.hang, 1, "policy slow")])
        assert "games: 0%, waiting for policy slow, with no progress for 0:0" in caplog.text
        workers.stall_minutes = 5
        workers.run(stage, [Task(partial(tasks.creep, 0), 1)])
        workers.stall_minutes = 0.05
        workers.run(stage, [Task(partial(tasks.creep, 4), 1)])  # slow, but it moves


@pytest.mark.parametrize(
    ("stop", "message"),
    [
        (signal.SIGKILL, "was killed during learner big, most likely for lack of memory"),
        (signal.SIGUSR1, "died during learner big: User defined signal 1"),
    ],
)
def test_a_worker_that_dies_is_explained_and_replaced(stage, stop, message):
    with closing(Workers(1)) as workers:
        with pytest.raises(ChildProcessError, match=message):
            workers.run(
                stage, [Task(partial(tasks.die, stop), 2, "learner big"), Task(tasks.hang, 1)]
            )
        if stop == signal.SIGKILL:
            workers.run(stage, [Task(partial(tasks.creep, 0), 1)])

import threading

import dagster as dg

from arenalab._files import locked
from arenalab.experiments.partition_keys import read_key
from arenalab.experiments.partition_lock import partition_lock
from arenalab.pipelines import ordering
from arenalab.pipelines.attempts import key_of
from arenalab.pipelines.instance import ui_folder
from tests.commands import wait_for
from tests.pipelines.switch import JOB_ORIGIN


def key(day, seed=0):
    return f"climb/2026-03-{day:02}/{seed}"


def queue(instance, name):
    tags, status = {"dagster/partition": name}, dg.DagsterRunStatus.QUEUED
    return instance.add_run(
        dg.DagsterRun("job", tags=tags, status=status, remote_job_origin=JOB_ORIGIN)
    )


def test_the_earliest_night_of_the_same_profile_and_seed_goes_first():
    instance = dg.DagsterInstance.ephemeral()
    head, *_ = (queue(instance, name) for name in (key(12), key(1, 5), key(10), key(9), ""))
    assert key_of(ordering.in_turn(instance, head, [key(11), key(2, 5)])) == key(9)
    assert ordering.in_turn(instance, head, [key(8)]) is None


def test_a_command_waits_for_the_earlier_nights_of_a_running_ui(home, monkeypatch):
    instance, night = dg.DagsterInstance.ephemeral(), read_key(key(2))
    earlier = queue(instance, key(1))
    monkeypatch.setattr(ordering.time, "sleep", lambda _: instance.report_run_canceled(earlier))
    ordering.wait_for_queue(instance, home, night)
    assert not instance.get_run_by_id(earlier.run_id).is_finished
    ui_folder(home).mkdir(parents=True)
    with locked(ui_folder(home)):
        ordering.wait_for_queue(instance, home, night)
    assert instance.get_run_by_id(earlier.run_id).is_finished


def test_commands_that_wait_for_one_profile_and_seed_go_in_order_of_day(home):
    def run(day):
        with partition_lock(home, read_key(key(day))):
            order.append(day)

    order = []
    run(1)
    threads = [threading.Thread(target=run, args=(day,)) for day in (4, 2, 3)]
    with locked(folder := next((home / "locks").iterdir())):
        for thread in threads:
            thread.start()
        wait_for(lambda: len(list(folder.glob("2026*"))) == 3)
    for thread in threads:
        thread.join()
    assert order == [1, 2, 3, 4]

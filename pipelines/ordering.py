"""Starting the queued nights of a profile and seed in order of day, however they were launched."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import dagster as dg

from arenalab._files import is_locked
from arenalab.experiments.partition_keys import in_words, read_key
from arenalab.experiments.workers import progress_log
from arenalab.pipelines.attempts import key_of
from arenalab.pipelines.instance import ui_folder
from arenalab.warehouse.ledger.batches import Partition

_Status = dg.DagsterRunStatus
_POLL_SECONDS = 5


def in_turn(
    instance: dg.DagsterInstance, run: dg.DagsterRun, promised: Iterable[str]
) -> dg.DagsterRun | None:
    """The run to start in the place of the one at the head of the queue, if any may start yet.

    `promised` names the partitions that backfills have yet to queue.
    """
    if (night := read_key(key_of(run))) is None:
        return run
    queued = {key_of(one): one for one in reversed(_runs(instance, _Status.QUEUED))}
    if key := min(_before(night, queued), default=None):  # such names differ only in their day
        run, night = queued[key], read_key(key) or night
    begun = map(key_of, _runs(instance, _Status.STARTING, _Status.STARTED))
    return None if any(_before(night, (*promised, *begun))) else run


def wait_for_queue(instance: dg.DagsterInstance, home: Path, night: Partition) -> None:
    """Let a UI that is running start its earlier nights, before a command runs this one."""

    def is_behind() -> bool:
        keys = map(key_of, _runs(instance, _Status.QUEUED, _Status.STARTING, _Status.STARTED))
        return any(_before(night, keys)) and is_locked(ui_folder(home))

    if is_behind():
        progress_log.info("Waiting for the UI to run the nights before %s.", in_words(night))
        while is_behind():
            time.sleep(_POLL_SECONDS)


def _runs(instance: dg.DagsterInstance, *statuses: _Status) -> list[dg.DagsterRun]:
    return list(instance.get_runs(dg.RunsFilter(statuses=statuses), ascending=True))


def _before(night: Partition, keys: Iterable[str]) -> Iterator[str]:
    for key in keys:
        other = read_key(key)
        if other and other.key[1:] == night.key[1:] and other.day < night.day:
            yield key

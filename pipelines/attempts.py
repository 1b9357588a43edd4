"""Reading the rows of the table `runs` from Dagster's runs and their events."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import dagster as dg

from arenalab._errors import InputError
from arenalab.assets.checks import USER_CODE_CHECK
from arenalab.assets.failures import why_stopped
from arenalab.assets.keys import asset_name
from arenalab.experiments.home_settings import Notify
from arenalab.experiments.outcomes import make_kills_known, make_known
from arenalab.experiments.partition_keys import parse_key, read_key
from arenalab.warehouse.ledger import run_log
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.records import Attempt, Launcher
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep.space import shortage

COMMAND_TAG = "arenalab/command"
"""Marks the runs of `arenalab run`."""

_Event = dg.DagsterEventType
_NEWEST_FAILURES = 50


@contextmanager
def recorded(instance: dg.DagsterInstance, run: dg.DagsterRun, notify: Notify) -> Iterator[None]:
    """Give the run its row now, and its outcome once its steps are over."""
    store, attempt = Warehouse(), _attempt(instance, run)
    if attempt is None:
        yield
        return
    make_kills_known(store, notify)
    with suppress(OSError):  # the first asset will name the cause
        run_log.append(store.home, attempt)
    try:
        yield
    finally:
        made = _assets(instance, run, _Event.ASSET_MATERIALIZATION)
        if causes := failures(instance, run.run_id):
            attempt = attempt.ended("failed", "\n".join(causes))
        elif made >= set(attempt.assets):
            attempt = attempt.ended("succeeded")
        elif full := shortage(store.home):  # which also keeps Dagster from storing the failure
            attempt = attempt.ended("failed", full)
        else:
            attempt = attempt.ended("interrupted", why_stopped(instance, run.run_id))
        make_known(store, [attempt], notify)


def record_failed_starts(instance: dg.DagsterInstance, notify: Notify) -> None:
    """Give a row to each run that failed before it could write its own."""
    store, ended = Warehouse(), []
    failed = instance.get_run_records(
        dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE]), _NEWEST_FAILURES
    )
    known = {attempt.run_id for attempt in run_log.attempts(store.home)}
    for record in failed:
        run = record.dagster_run
        if run.run_id not in known and (attempt := _attempt(instance, run)):
            events = _events(instance, run.run_id, _Event.ENGINE_EVENT, _Event.RUN_FAILURE)
            cause = next(filter(None, map(_cause, events)), "It could not start.")
            attempt = attempt.model_copy(update={"started_at": record.create_timestamp})
            ended.append(attempt.ended("failed", cause))
    if ended:
        make_known(store, ended, notify)


def failures(instance: dg.DagsterInstance, run_id: str) -> list[str]:
    """A line for each failure of the user's code or of a step. Being interrupted is no failure."""
    events = _events(instance, run_id, _Event.ASSET_CHECK_EVALUATION)
    return [
        f"{asset_name(check.asset_key)}: {cause}"
        for check in (event.asset_check_evaluation_data for event in events)
        if check.check_name == USER_CODE_CHECK and not check.passed
        for cause in str(check.description).splitlines()
    ] + [
        f"{str(event.step_key).replace('__', '_')}: {cause}" if event.is_step_failure else cause
        for event in _events(instance, run_id, _Event.STEP_FAILURE, _Event.RESOURCE_INIT_FAILURE)
        if (cause := _cause(event))
    ]


def was_interrupted(instance: dg.DagsterInstance, run_id: str) -> bool:
    """Whether a signal ended one of the run's steps."""
    errors = map(_error, _events(instance, run_id, _Event.STEP_FAILURE))
    return any(map(_is_interruption, errors))


def key_of(run: dg.DagsterRun) -> str:
    """Its partition's name, or nothing. A backfill gives the name as a range of one."""
    first, last = (run.tags.get(f"dagster/asset_partition_range_{end}") for end in ("start", "end"))
    return run.tags.get("dagster/partition") or (first if first == last else "") or ""


def partition_of(run: dg.DagsterRun) -> Partition:
    """The partition, which must be one that can be run."""
    if not (key := key_of(run)):
        raise InputError("A run takes one partition. Launch several as a backfill of several runs.")
    return parse_key(key)


def planned_assets(instance: dg.DagsterInstance, run: dg.DagsterRun) -> set[str]:
    """The names of the assets that the run is to materialise."""
    return _assets(instance, run, _Event.ASSET_MATERIALIZATION_PLANNED)


def _attempt(instance: dg.DagsterInstance, run: dg.DagsterRun) -> Attempt | None:
    """Nothing for a run that names no partition, such as an import."""
    if (partition := read_key(key_of(run))) is None:
        return None
    launcher: Launcher = "command" if COMMAND_TAG in run.tags else "ui"
    return Attempt(
        run_id=run.run_id,
        partition=partition,
        launched_by="schedule" if "dagster/schedule_name" in run.tags else launcher,
        assets=tuple(sorted(planned_assets(instance, run))),
    )


def _assets(instance: dg.DagsterInstance, run: dg.DagsterRun, kind: _Event) -> set[str]:
    events = _events(instance, run.run_id, kind)
    return {asset_name(event.asset_key) for event in events if event.asset_key}


def _events(instance: dg.DagsterInstance, run_id: str, *kinds: _Event) -> list[dg.DagsterEvent]:
    return [entry.get_dagster_event() for entry in instance.all_logs(run_id, set(kinds))]


def _error(event: dg.DagsterEvent) -> Any:
    """The event's error, without the ones that Dagster wraps it in."""
    error = getattr(event.event_specific_data, "error", None)
    while error and error.cause and str(error.cls_name).startswith("Dagster"):
        error = error.cause
    return error


def _is_interruption(error: Any) -> bool:
    return error is not None and error.cls_name == "DagsterExecutionInterruptedError"


def _cause(event: dg.DagsterEvent) -> str | None:
    if (error := _error(event)) is None or _is_interruption(error):
        return None
    return re.sub(r"^dagster\S*\.Failure: ", "", error.message.strip())

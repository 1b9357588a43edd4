"""The nightly run, which also catches up on the nights that it missed."""

from datetime import date, datetime, timedelta

import dagster as dg

from arenalab._errors import InputError
from arenalab.experiments.home_settings import FIRST_DAY, HomeSettings, Nightly
from arenalab.experiments.outcomes import make_known, refusal
from arenalab.experiments.partition_keys import partition_key
from arenalab.experiments.profiles.loading import load_profile
from arenalab.pipelines.dagster_internals import last_fired
from arenalab.pipelines.partitions import Days, add, chosen_partitions, run_tags
from arenalab.sims.games import GAMES
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.records import Attempt
from arenalab.warehouse.ledger.run_log import attempts
from arenalab.warehouse.store import Warehouse

_NAME = "nightly"
_QUEUED = "The schedule did not fire, as arenalab ui was down. The night was queued later."
_LEFT = "The schedule did not fire, as arenalab ui was down. The night is beyond nightly.catch_up."


def nightly_schedule(job: str, settings: HomeSettings) -> dg.ScheduleDefinition:
    """Runs the job for the day that has begun, as `settings.toml` says."""
    night, status = settings.nightly, dg.DefaultScheduleStatus

    @dg.schedule(
        name=_NAME,
        job_name=job,
        cron_schedule=f"{night.time.minute} {night.time.hour} * * *",
        execution_timezone=settings.time_zone,
        default_status=status.RUNNING if night.enabled else status.STOPPED,
        description=f"Every asset for the day, with the profile {night.profile}.",
    )
    def nightly(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest]:
        due, store = context.scheduled_execution_time, Warehouse()
        first = _first_day_due(context.instance, due)
        if first is None:
            return [_preview(due.date(), night)]
        days = Days(
            first_day=str(first), last_day=str(due.date()), profile=night.profile, seed=night.seed
        )
        try:
            *earlier, tonight = chosen_partitions(days)
        except InputError as error:
            failed = refusal(store, due.date(), night.profile, night.seed, "schedule", error)
            make_known(store, [failed], settings.notify)
            raise
        wanted = [*_catch_up(store, earlier, settings), tonight]
        add(context.instance, wanted, GAMES)
        return list(map(_request, wanted))

    return nightly


def _preview(day: date, night: Nightly) -> dg.RunRequest:
    """What "Preview tick result" shows, for a day that may be yet to come. Nothing is stored."""
    name = load_profile(night.profile).name
    return _request(Partition(day=day, profile=name, run_seed=night.seed))


def _request(partition: Partition) -> dg.RunRequest:
    """With the tag already there, Dagster does not ask that the partition exists."""
    key = partition_key(partition)
    tags = {**run_tags(partition), "dagster/partition": key}
    return dg.RunRequest(run_key=key, partition_key=key, tags=tags)


def _catch_up(store: Warehouse, nights: list[Partition], settings: HomeSettings) -> list[Partition]:
    """Tell of the nights that nobody ran, and return those to run now."""
    tried = {attempt.partition for attempt in attempts(store.home)}
    if not (missed := [night for night in nights if night not in tried]):
        return []
    late = missed[max(0, len(missed) - settings.nightly.catch_up) :]
    rows = [
        Attempt(partition=night, launched_by="schedule").ended(
            "missed", _QUEUED if night in late else _LEFT
        )
        for night in missed
    ]
    make_known(store, rows, settings.notify)
    return late


def _first_day_due(instance: dg.DagsterInstance, due: datetime) -> date | None:
    """The first night since the schedule last fired or was switched on. Nothing in a preview.

    After a pause, Dagster itself fires only for the last of the nights that it missed.
    """
    if (since := last_fired(instance, _NAME, due.timestamp())) is None:
        return None
    while due.date() > FIRST_DAY and (due - timedelta(1)).timestamp() > since:
        due -= timedelta(1)
    return due.date()

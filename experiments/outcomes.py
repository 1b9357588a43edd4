"""Making a run's outcome known: in the table `runs`, in the report, and by a notification."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date

from arenalab._files import locked
from arenalab.analysis.report.location import report_path
from arenalab.analysis.report.notice import update_notice
from arenalab.experiments.home_settings import HomeSettings, Notify
from arenalab.experiments.notifying import BODY_BYTES, notify, shortened
from arenalab.experiments.partition_keys import in_words
from arenalab.experiments.profiles.by_name import likely_name
from arenalab.experiments.workers import progress_log
from arenalab.warehouse.ledger import run_log
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.records import Attempt, Launcher
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep.space import forecast

OVERTIME = "max_runtime_seconds"
"""Named in the error of a run that was stopped for its length."""

_NIGHTS_TOLD = 4


def make_known(store: Warehouse, ended: Sequence[Attempt], settings: Notify) -> None:
    """Record attempts that have ended, and send one message about those that went wrong.

    Each step is tried whatever became of the others, as a full disk stops only some.
    """
    with _tried("The table runs"):
        for attempt in ended:
            run_log.append(store.home, attempt)
        store.relink()
    for profile in {attempt.partition.profile for attempt in ended}:
        with _tried("The report"):
            update_notice(store, profile)
    if wrong := [attempt for attempt in ended if _is_news(attempt)]:
        with _tried("The notification"):
            notify(settings, *_message(store, wrong))
    for attempt in ended:
        with _tried("The report"):
            _redraw_after_failure(store, attempt)


def make_kills_known(store: Warehouse, settings: Notify) -> None:
    """Do for killed runs what they could not."""
    if run_log.unlogged_kills(store.home):
        (folder := run_log.running_folder(store.home)).mkdir(exist_ok=True)
        with locked(folder):  # so that only one process tells of each
            make_known(store, run_log.unlogged_kills(store.home), settings)


def refusal(
    store: Warehouse, day: date, source: str, seed: int, launcher: Launcher, error: Exception
) -> Attempt:
    """An attempt that ended because its profile could not be loaded."""
    partition = Partition(day=day, profile=likely_name(store.home, source), run_seed=seed)
    return Attempt(partition=partition, launched_by=launcher).ended("failed", str(error))


def warn_of_disk(store: Warehouse, settings: HomeSettings) -> None:
    """Say so, if the disk will be full within some weeks."""
    with _tried("The disk's forecast"):
        if warning := forecast(store, settings.keep_step_days):
            progress_log.warning("%s", warning)
            notify(settings.notify, "the disk will soon be full", warning)


def tell_of_full_disk(message: str, settings: Notify) -> None:
    """Nothing is written, as nothing can be."""
    notify(settings, "the disk is full", f"{message} No run can start until then.")


def _is_news(attempt: Attempt) -> bool:
    """Whoever stops a run of their own knows it."""
    if attempt.status == "interrupted":
        return attempt.launched_by == "schedule" or OVERTIME in str(attempt.error)
    return attempt.status != "succeeded"


def _message(store: Warehouse, wrong: Sequence[Attempt]) -> tuple[str, str]:
    """The newest nights share the room that the report's path leaves."""
    nights = {f"{in_words(attempt.partition)} {attempt.status}": attempt for attempt in wrong}
    title = next(iter(nights)) if len(wrong) == 1 else f"{len(wrong)} nights failed or were missed"
    lines = [f"{night}: {attempt.error}" for night, attempt in nights.items()][-_NIGHTS_TOLD:]
    more = f"And {len(wrong) - len(lines)} more. " if len(wrong) > len(lines) else ""
    last = shortened(f"{more}Report: {report_path(store.home, wrong[-1].partition.profile)}", 300)
    share = (BODY_BYTES - len(last.encode())) // len(lines) - 1
    return title, "\n".join([*(shortened(line, share) for line in lines), last])


def _redraw_after_failure(store: Warehouse, attempt: Attempt) -> None:
    """The run may have published or quarantined batches, and never reached its report."""
    if attempt.status == "failed" and any(
        batch.written_at >= attempt.started_at
        for batch in (store.ledger().find(**dict(attempt.partition)) if attempt.assets else ())
    ):
        from arenalab.analysis.report.page import write_report  # matplotlib is slow to import

        write_report(store, attempt.partition.profile)


@contextmanager
def _tried(subject: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        progress_log.warning("%s could not tell of the run's outcome: %s", subject, error)

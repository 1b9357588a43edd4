"""Telling Dagster which of its runs were killed, as its queue would wait hours for them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg

from arenalab._files import locked
from arenalab.warehouse.home import find_home


@contextmanager
def alive(run_id: str) -> Iterator[None]:
    """Keep a locked folder for the run. A kill frees the lock and leaves the folder."""
    hidden = _running() / f".{run_id}"
    hidden.mkdir(parents=True, exist_ok=True)
    with locked(hidden):
        folder = hidden.rename(hidden.with_name(run_id))
        try:
            yield
        finally:
            folder.rmdir()


@dg.resource(description="Marks a run as alive while it lasts.")
def liveness(context: dg.InitResourceContext) -> Iterator[None]:
    with alive(str(context.run and context.run.run_id)):
        yield


@dg.sensor(minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
def killed_runs(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    """Marks a run as failed once its process is gone, so that the next one can start."""
    for folder in _running().glob("[!.]*"):
        with suppress(BlockingIOError, FileNotFoundError), locked(folder, wait=False):
            folder.rmdir()
            run = context.instance.get_run_by_id(folder.name)
            if run is not None and not run.is_finished:
                context.instance.report_run_failed(run, "The run's process was killed.")
    return dg.SkipReason("This sensor starts no runs.")


def _running() -> Path:
    return find_home() / "running"

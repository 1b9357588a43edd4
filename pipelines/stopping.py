"""Stopping runs: those of the command line from the UI or at the time limit, and the UI's own."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import dagster as dg

from arenalab.assets.failures import UI_STOPPED, why_stopped
from arenalab.experiments.workers import progress_log
from arenalab.pipelines.attempts import COMMAND_TAG, key_of

_Status = dg.DagsterRunStatus
_POLL_SECONDS, _REPEAT_SECONDS = 2, 10
_PATIENCE_SECONDS = 60


class Launcher(dg.DefaultRunLauncher):
    """Dagster's own can reach only the runs that it has started."""

    def terminate(self, run_id: str) -> bool:
        """A run of the command line watches its own status, and stops itself."""
        run = self._instance.get_run_by_id(run_id)
        if run is None or run.is_finished or COMMAND_TAG not in run.tags:
            return bool(super().terminate(run_id))  # type: ignore[no-untyped-call]
        self._instance.report_run_canceling(run)
        return True


@contextmanager
def stoppable(instance: dg.DagsterInstance, run: dg.DagsterRun) -> Iterator[None]:
    """Interrupt a run of the command line once it is terminated, or has lasted too long."""
    limit, started = instance.run_monitoring_max_runtime_seconds, time.monotonic()

    def must_stop() -> bool:
        if limit and time.monotonic() - started > limit:
            instance.report_run_canceling(run, f"Exceeded maximum runtime of {limit} seconds.")
        now = instance.get_run_by_id(run.run_id)
        return now is not None and (now.status == _Status.CANCELING or now.is_finished)

    def watch() -> None:
        while not ended.wait(_POLL_SECONDS):
            with suppress(Exception):  # the history may be locked or on a full disk, for now
                if must_stop():
                    progress_log.warning("%s", why_stopped(instance, run.run_id))
                    os.kill(os.getpid(), signal.SIGINT)
                    ended.wait(_REPEAT_SECONDS)  # a background job ignores it between its steps

    ended = threading.Event()
    if COMMAND_TAG in run.tags:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def stop_runs_of_ui(instance: dg.DagsterInstance) -> None:
    """End what the UI has started, and say what it leaves."""

    def find(*statuses: _Status) -> list[dg.DagsterRun]:
        found = instance.get_runs(dg.RunsFilter(statuses=statuses))
        return [run for run in found if COMMAND_TAG not in run.tags]

    for run in find(_Status.STARTING, _Status.STARTED):
        _say(f"Stopping the run of {key_of(run) or run.job_name}. Its finished assets are kept.")
        instance.report_run_canceling(run, UI_STOPPED)
        with suppress(dg.DagsterError):  # its process is gone already
            instance.run_launcher.terminate(run.run_id)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while (stopping := find(_Status.CANCELING)) and time.monotonic() < deadline:
        time.sleep(0.2)
    for run in stopping:
        _say(f"The run of {key_of(run) or run.job_name} has not ended yet.")
    if queued := find(_Status.QUEUED):
        _say(f"Queued runs, which start when the UI is back: {len(queued)}.")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)

"""Showing a failure whose cause is known as that cause alone."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from arenalab._errors import InputError
from arenalab.experiments.outcomes import OVERTIME

UI_STOPPED = "The run was stopped because arenalab ui was."


@contextmanager
def plain_failures() -> Iterator[None]:
    """Bad input and a full disk are no faults of the program, and trying again will not help."""
    try:
        with _lasting_interrupts():
            yield
    except (InputError, OSError) as error:
        raise dg.Failure(str(error), allow_retries=False) from None


def why_stopped(instance: dg.DagsterInstance, run_id: str) -> str:
    """Who or what ended a run early, in a sentence."""
    asked = instance.all_logs(run_id, dg.DagsterEventType.RUN_CANCELING)
    if not asked:
        return "The run was stopped by Ctrl-C or another signal."
    if "maximum runtime" in (message := asked[0].message):
        return f"The run was stopped at its time limit, which is {OVERTIME} in dagster.yaml."
    return message if message == UI_STOPPED else "The run was stopped with Terminate in the UI."


def _interruption() -> dg.DagsterExecutionInterruptedError:
    try:
        context = dg.OpExecutionContext.get()
    except dg.DagsterInvariantViolationError:  # in a resource
        return dg.DagsterExecutionInterruptedError("The run was stopped before its first asset.")
    cause = why_stopped(context.instance, context.run_id)
    return dg.DagsterExecutionInterruptedError(f"{cause} The assets that it finished are kept.")


@contextmanager
def _lasting_interrupts() -> Iterator[None]:
    """End the run at a stop signal, even in a resource, where Dagster would put it off.

    It is raised again at the end, as DuckDB turns it into an ordinary error of the query, after
    which Dagster would start the next asset.
    """
    stopped = threading.Event()

    def stop(*_: object) -> None:
        stopped.set()
        raise dg.DagsterExecutionInterruptedError

    in_main = threading.current_thread() is threading.main_thread()
    stops = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    handlers = {number: signal.signal(number, stop) for number in stops}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if stopped.is_set():
            raise _interruption() from None

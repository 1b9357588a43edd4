"""Showing a failure whose cause is known as that cause alone."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

import dagster as dg

from arenalab._errors import InputError


@contextmanager
def plain_failures() -> Iterator[None]:
    """Bad input and a full disk are no faults of the program, and trying again will not help."""
    try:
        with _lasting_interrupts():
            yield
    except (InputError, OSError) as error:
        raise dg.Failure(str(error), allow_retries=False) from None


@contextmanager
def _lasting_interrupts() -> Iterator[None]:
    """Raise what a stop signal raised, whatever became of it.

    DuckDB turns it into an ordinary error of the query, after which Dagster starts the next asset.
    """
    stops = (
        (signal.SIGINT, signal.SIGTERM)
        if threading.current_thread() is threading.main_thread()
        else ()
    )
    handlers = {int(stop): handler for stop in stops if callable(handler := signal.getsignal(stop))}
    raised: list[BaseException] = []

    def remember(number: int, frame: FrameType | None) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as error:
            raised.append(error)
            raise

    for stop in handlers:
        signal.signal(stop, remember)
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        if raised:
            raise raised[0]

"""Showing a failure whose cause is known as that cause alone."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from arenalab.sims.errors import InputError


@contextmanager
def plain_failures() -> Iterator[None]:
    """Bad input and a full disk are no faults of the program, and trying again will not help."""
    try:
        yield
    except (InputError, OSError) as error:
        raise dg.Failure(str(error), allow_retries=False) from None

"""Writing a folder for the user, so that it appears whole or not at all."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arenalab.sims.errors import InputError


@contextmanager
def new_folder(destination: Path) -> Iterator[Path]:
    """Yield a draft that then becomes `destination`, which must not hold anything yet."""
    try:
        if destination.exists() and (not destination.is_dir() or any(destination.iterdir())):
            raise InputError(f"{destination} already exists. Export to a new folder.")
        destination = destination.resolve()
        draft = destination.with_name(f".{destination.name}.{uuid.uuid4().hex}")
        draft.mkdir(parents=True)
    except OSError as error:
        raise InputError(f"{destination} cannot be written: {error.strerror}.") from None
    try:
        yield draft
        draft.replace(destination)
    finally:
        shutil.rmtree(draft, ignore_errors=True)

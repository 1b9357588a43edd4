"""Writing a folder for the user, so that it appears whole or not at all."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from arenalab._errors import InputError
from arenalab._files import replacing


@contextmanager
def new_folder(destination: Path) -> Iterator[Path]:
    """Yield a draft that then becomes `destination`, which must not hold anything yet."""
    with ExitStack() as stack:
        try:
            require_unused(destination)
            draft = stack.enter_context(replacing(destination.resolve()))
            draft.mkdir()
        except OSError as error:
            raise InputError(f"{destination} cannot be written: {error.strerror}.") from None
        yield draft


def require_unused(destination: Path) -> None:
    """Refuse a path that holds anything."""
    if destination.exists() and (not destination.is_dir() or any(destination.iterdir())):
        raise InputError(f"{destination} already exists. Export to a new folder.")

"""Writing files so that a crash leaves the old state or the new one, never half of either."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import lock_descriptor


def unique_name() -> str:
    """A name that no other file will have."""
    return uuid.uuid4().hex[:16]


def sync(path: Path) -> None:
    """Force a file's contents, or a folder's entries, onto the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path. The file, link or folder made there then becomes `path` in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{unique_name()}.tmp")
    try:
        yield scratch
        sync(scratch)
        scratch.replace(path)
        sync(path.parent)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def locked(folder: Path, *, wait: bool = True) -> Iterator[None]:
    """Hold a folder's lock, which the system frees if the process dies.

    The folder itself is locked, as a lock file could not be made on a full or read-only disk.
    Raises `BlockingIOError` if another holds it and `wait` is false.
    """
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        if not lock_descriptor(descriptor, blocking=wait, poll_interval=0.01):
            raise BlockingIOError(f"{folder} is locked.")
        yield
    finally:
        os.close(descriptor)


@contextmanager
def locked_marker(folder: Path) -> Iterator[None]:
    """Make a folder that shows this process to be alive. A kill frees its lock, and leaves it."""
    hidden = folder.with_name(f".{folder.name}")
    hidden.mkdir(parents=True, exist_ok=True)
    with locked(hidden):
        hidden.rename(folder)
        try:
            yield
        finally:
            folder.rmdir()


def is_locked(folder: Path) -> bool:
    """Whether some process holds the folder's lock."""
    try:
        with suppress(FileNotFoundError), locked(folder, wait=False):
            return False
    except BlockingIOError:
        return True
    return False

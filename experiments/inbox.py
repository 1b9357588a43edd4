"""The inbox: recorded games that are put in `$ARENALAB_HOME/inbox` are imported.

A file's name may hold a player's, so only a fingerprint of each file leaves this module.
"""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.formats.recorded.logs_folder import is_other_client_log
from arenalab.sims.seeds import named_seed
from arenalab.warehouse.ledger.integrity import DamageError
from arenalab.warehouse.store import Warehouse

SETTLING_SECONDS = 10  # a file that changed more lately may be half copied
REFUSED = ".refused.txt"

_LONGEST_NAME = 255 - len(REFUSED)  # in bytes
_BYTES_A_LINE = 50_000_000
_UNFINISHED = (".part", ".crdownload", ".tmp", "~")


class InboxImport(NamedTuple):
    """What became of the files."""

    remarks: list[str]
    refusals: list[str]


def import_inbox(store: Warehouse, fingerprints: Collection[str]) -> InboxImport:
    """Import these files, or all. They stay in place. A refused one gains a note."""
    from arenalab.experiments.importing import import_games  # the engine would slow every code load
    from arenalab.sims.battlegrounds.formats.recorded.files import bytes_to_read, read_games

    files = settled_files(store)
    readings, remarks, refusals = {}, list[str](), list[str]()
    paths = [path for key, path in files.items() if key in (fingerprints or files)]
    progress = _logged_progress(bytes_to_read(*paths))
    for path in paths:
        with _refusable(path, refusals):
            readings[path] = read_games(path, progress)

    def take(*paths: Path) -> None:
        imported = import_games(store, [game for path in paths for game in readings[path].games])
        for path in paths:
            note_of(path).unlink(missing_ok=True)
            remarks.extend(readings[path].notes)
        remarks.extend(map(str, imported.values()))

    try:
        take(*readings)
    except Exception:  # only now is it worth a publish for each file
        for path in readings:
            with _refusable(path, refusals):
                take(path)
    return InboxImport(remarks, refusals)


def _logged_progress(total: int) -> Callable[[int], None]:
    """A run has no terminal for a bar, so its log gains a line for each `_BYTES_A_LINE`."""
    from arenalab.experiments.workers import progress_log

    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        if done % _BYTES_A_LINE < count:
            progress_log.info("recorded_games: read %d of %d MB.", done // 10**6, total // 10**6)

    return advance


@contextmanager
def _refusable(path: Path, refusals: list[str]) -> Iterator[None]:
    try:
        yield
    except (DamageError, OSError):  # no fault of the file's, so the run fails and is repeated
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, InputError) else f"{path}: {error!r}"
        note_of(path).write_text(f"{cause}\n", encoding="utf-8", errors="replace")
        refusals.append(cause.replace(str(path), "A file"))


def note_of(path: Path) -> Path:
    """The file beside it that says why it was refused, if it was."""
    return path.with_name(os.fsdecode(os.fsencode(path.name)[:_LONGEST_NAME]) + REFUSED)


def settled_files(store: Warehouse) -> dict[str, Path]:
    """By a fingerprint of name, size and time of change."""
    folder, files = store.home / "inbox", {}
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if hidden or path.name.endswith((REFUSED, *_UNFINISHED)) or not path.is_file():
            continue
        if is_other_client_log(path):
            continue
        with suppress(FileNotFoundError):
            status = path.stat()
            if abs(time.time() - status.st_mtime) >= SETTLING_SECONDS:
                name = bytes(path.relative_to(folder))
                files[f"{named_seed(name, status.st_size, status.st_mtime_ns):016x}"] = path
    return files

"""The inbox: recorded games that are put in `$ARENALAB_HOME/inbox` are imported.

A file's name may hold a player's, so only a fingerprint of each file leaves this module.
"""

import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arenalab._errors import InputError
from arenalab.sims.seeds import named_seed
from arenalab.warehouse.store import Warehouse

SETTLING_SECONDS = 10  # a file that changed more lately may be half copied
REFUSED = ".refused.txt"

_LONGEST_NAME = 255 - len(REFUSED)  # in bytes
_UNFINISHED = (".part", ".crdownload", ".tmp", "~")


class InboxImport(NamedTuple):
    """What became of the files."""

    remarks: list[str]
    refusals: list[str]


def import_inbox(store: Warehouse, fingerprints: Collection[str]) -> InboxImport:
    """Import these files, or all. They stay where they are. One that is refused gains a note."""
    from arenalab.experiments.importing import import_games  # the engine would slow every code load
    from arenalab.sims.battlegrounds.formats.recorded.files import read_games

    games, remarks, refusals = [], [], []
    for fingerprint, path in settled_files(store).items():
        if fingerprints and fingerprint not in fingerprints:
            continue
        note = path.with_name(os.fsdecode(os.fsencode(path.name)[:_LONGEST_NAME]) + REFUSED)
        try:
            reading = read_games(path)
        except InputError as refusal:
            note.write_text(f"{refusal}\n", encoding="utf-8", errors="replace")
            refusals.append(str(refusal).replace(str(path), "A file"))
            continue
        note.unlink(missing_ok=True)
        games += reading.games
        remarks += reading.notes
    remarks += map(str, import_games(store, games).values())
    return InboxImport(remarks, refusals)


def settled_files(store: Warehouse) -> dict[str, Path]:
    """By a fingerprint of name, size and time of change."""
    folder, files = store.home / "inbox", {}
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if hidden or path.name.endswith((REFUSED, *_UNFINISHED)) or not path.is_file():
            continue
        with suppress(FileNotFoundError):
            status = path.stat()
            if abs(time.time() - status.st_mtime) >= SETTLING_SECONDS:
                name = bytes(path.relative_to(folder))
                files[f"{named_seed(name, status.st_size, status.st_mtime_ns):016x}"] = path
    return files

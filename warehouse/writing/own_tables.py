"""Keeping the tables that a user made in `warehouse.duckdb`, which the next publish replaces."""

import logging
import os
import time
from contextlib import suppress
from pathlib import Path

import duckdb

from arenalab.warehouse.tables.queries import quoted

FOLDER = "own_tables"

_NOT_OURS = """
    SELECT table_name FROM information_schema.tables
    WHERE coalesce(table_comment, '') NOT LIKE 'One row%' ORDER BY 1"""

log = logging.getLogger("arenalab.progress")


def stamp(catalogue: Path) -> None:
    """Date it to this whole second, so that a client's later write shows without opening it."""
    os.utime(catalogue, (now := int(time.time()), now))


def is_as_built(catalogue: Path) -> bool:
    """Whether no client has written to it since `stamp`."""
    return catalogue.stat().st_mtime.is_integer() and not Path(f"{catalogue}.wal").exists()


def keep(home: Path, catalogue: Path) -> None:
    """If a client has made tables in it, or still can, link it into `own_tables` and say so."""
    journal, kept = Path(f"{catalogue}.wal"), home / FOLDER / catalogue.name
    if is_as_built(catalogue):
        return
    try:
        with duckdb.connect(catalogue, read_only=True) as connection:
            names = ", ".join(name for (name,) in connection.execute(_NOT_OURS).fetchall())
        files = [catalogue, journal] if names else []
    except duckdb.Error as error:
        # Its client will move the journal into the file, which the link shares.
        names, files = "in an open connection", [catalogue] if is_in_use(error) else []
    if files and not kept.exists():
        log.warning("Each publish replaces the catalogue. %s", _advice(names, kept))
    for file in files:
        kept.parent.mkdir(exist_ok=True)
        with suppress(FileExistsError, FileNotFoundError):
            kept.with_name(file.name).hardlink_to(file)


def is_in_use(error: duckdb.Error) -> bool:
    """Whether a catalogue failed to open because a client has it open for writing."""
    return "Conflicting lock" in str(error) or isinstance(error, duckdb.ConnectionException)


def hint(home: Path) -> str:
    """For whoever misses a table: where the newest of their own are, if they made any."""
    kept = max(home.glob(f"{FOLDER}/*.duckdb"), key=os.path.getmtime, default=None)
    return f"\n{_advice('before a publish', kept)}" if kept else ""


def _advice(which: str, kept: Path) -> str:
    return f"What you made in warehouse.duckdb ({which}) is kept: ATTACH {quoted(kept)} AS mine"

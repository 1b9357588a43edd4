"""Checking every file of a home, and changing nothing."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb

from arenalab._files import locked
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.database import LEDGER_NAME, Ledger
from arenalab.warehouse.ledger.episode_index import index
from arenalab.warehouse.ledger.integrity import ALTERED, MISSING, DamageError, damage
from arenalab.warehouse.ledger.migration import migrate
from arenalab.warehouse.ledger.opening import from_records, unexplained
from arenalab.warehouse.ledger.records import RECORDS_FOLDER, Head, is_intact, read_head
from arenalab.warehouse.writing.catalogue import catalogue_path, template_path
from arenalab.warehouse.writing.own_tables import is_in_use

_COMPARED = (
    "PRAGMA user_version",
    "SELECT sql FROM sqlite_master ORDER BY name",
    "SELECT * FROM batches ORDER BY batch_id",
    "SELECT * FROM sources",
    "SELECT * FROM files WHERE publishers OR users",
)


@dataclass
class Diagnosis:
    """What is wrong with a home. Files are named by their path from it."""

    ledger: Ledger
    """What the records in `data/` say is published."""
    faults: dict[str, str]
    """By file, what is wrong, as words to follow its name."""


def check(home: Path) -> Diagnosis:
    """Examine the home, and keep publishers waiting meanwhile."""
    unmigrated = migrate(home)
    with locked(home):
        return examine(home, unmigrated)


def examine(home: Path, unmigrated: Ledger | None = None) -> Diagnosis:
    """Read every published file. Hold the home's lock, or a publish may look like a fault."""
    file, own, faults = home / LEDGER_NAME, Ledger(home), {}
    try:
        own = Ledger(home, file) if file.exists() else own
        ledger, bad_records = (unmigrated, []) if unmigrated else from_records(home, own)
    except DamageError:
        faults[LEDGER_NAME] = "cannot be read"
        ledger, bad_records = from_records(home, Ledger(home))
    faults |= {path: ALTERED if (home / path).exists() else MISSING for path in bad_records}
    digests = ledger.digests(ledger.needed)
    faults |= {f: cause for f in sorted(ledger.needed) if (cause := damage(home, digests, f))}
    if not unmigrated and LEDGER_NAME not in faults and (fault := _difference(own, ledger)):
        faults = {LEDGER_NAME: fault} | faults
    strays = unexplained(ledger).difference((read_head(home) or Head()).arriving)
    faults |= dict.fromkeys(sorted(strays), "is not in the ledger")
    for path in (template_path(home), catalogue_path(ledger)):
        if path.exists() and not _opens(path):
            faults[path.relative_to(home).as_posix()] = "is damaged, and can be made again"
    return Diagnosis(ledger, faults)


def disk_use(home: Path) -> Counter[str]:
    """Bytes by each table's folder, and by each other entry of the home."""
    sizes: Counter[str] = Counter()
    for folder, _, names in os.walk(home):
        parts = Path(folder).relative_to(home).parts
        for name in names:
            place = "/".join((*parts, name)[: 2 if parts[:1] == (DATA_FOLDER,) else 1])
            if (path := Path(folder, name)).is_file() and not path.is_symlink():
                sizes[place] += path.stat().st_size
    return sizes


def _difference(own: Ledger, rebuilt: Ledger) -> str | None:
    """SQLite keeps no checksums, so its rows are compared with what the records give."""
    with suppress(DamageError):
        if own.newest != rebuilt.newest:
            age = "older" if own.newest < rebuilt.newest else "newer"
            return f"is {age} than the records in {DATA_FOLDER}/" if own.file else MISSING
        for batch_id, *stored in own.rows("SELECT * FROM episode_index"):
            with suppress(DamageError):  # its episodes are named instead
                if any(index(rebuilt, b) != tuple(stored) for b in rebuilt.find(batch_id=batch_id)):
                    return ALTERED
        if (
            own.rows("PRAGMA integrity_check") == [("ok",)]
            and own.records(RECORDS_FOLDER) == rebuilt.records(RECORDS_FOLDER)
            and all(map(is_intact, own.records().values()))
            and all(own.rows(query) == rebuilt.rows(query) for query in _COMPARED)
            and not unexplained(own) - unexplained(rebuilt)
        ):
            return None
    return ALTERED


def _opens(catalogue: Path) -> bool:
    try:
        with duckdb.connect(catalogue, read_only=True) as connection:
            connection.execute("FROM batches").fetchall()
    except duckdb.Error as error:
        return is_in_use(error)
    return True

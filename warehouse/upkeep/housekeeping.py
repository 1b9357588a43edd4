"""Dropping old step logs, and deleting the files that the ledger records as replaced."""

import fcntl
import json
import re
import shutil
import time
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import Batch
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.integrity import table_of
from arenalab.warehouse.ledger.opening import held_ledger
from arenalab.warehouse.ledger.records import RECORDS_FOLDER, Record
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.schema import expiring_tables
from arenalab.warehouse.writing.catalogue import publish, relink, template_path

GRACE_SECONDS = 24 * 3600
"""How long files outlast their replacement, for runs that had already chosen to read them."""


def tidy(store: Warehouse, keep_steps_from: date | None = None) -> None:
    """Unpublish the steps of earlier days, then delete what was replaced and no reader needs."""
    home = store.home
    if not (home / DATA_FOLDER).exists():
        return
    with held_ledger(home, thorough=True) as ledger:
        if keep_steps_from and (records := list(_without_old_steps(ledger, keep_steps_from))):
            publish(ledger, records)
        oldest = _collect_catalogues(home, relink(ledger))
        replaced = ledger.paths("NOT publishers AND NOT users AND changed_in <= ?", oldest)
        unused = [file for file in replaced if not _is_recent(home / file)]
        if unused and any(not set(unused).isdisjoint(b.files + b.uses) for b in ledger.batches):
            raise ledger.refusal("is damaged")  # the records have checksums, and its rows have none
        for file in unused:
            (home / file).unlink(missing_ok=True)
        deleted = "DELETE FROM files WHERE path IN (SELECT value FROM json_each(?))"
        ledger.rows(deleted, json.dumps(unused))
        for scratch in (*home.glob(".*.tmp*"), *home.glob(f"{RECORDS_FOLDER}/.*.tmp")):
            _remove(scratch)


def _collect_catalogues(home: Path, current: Path) -> int:
    """Delete the catalogues that nobody can be reading. Returns the oldest other's last record."""
    kept = {
        catalogue.stem
        for catalogue in current.parent.glob("*.duckdb")
        if catalogue == current or _is_recent(catalogue) or _is_open(catalogue)
    }
    for path in current.parent.iterdir():
        # A query that spills has a folder `NAME.duckdb.tmp`, which goes with its catalogue.
        if path.name.partition(".")[0] not in kept and path != template_path(home):
            _remove(path)
    return min(int(found[1]) if (found := re.search(r"_(\d+)_", name)) else 0 for name in kept)


def _without_old_steps(ledger: Ledger, first_day: date) -> Iterator[Record]:
    pinning = [b for b in ledger.batches if b.partition.day >= first_day] + _titles(ledger)
    pinned, expiring = {file for batch in pinning for file in batch.uses}, expiring_tables()
    for batch in ledger.batches:
        own = [f for f in batch.files if table_of(f) in {"steps", *expiring} and f not in pinned]
        used = [file for file in batch.uses if file not in pinned and table_of(file) != "models"]
        if batch.partition.day < first_day and (own or used):
            expired = (*batch.expired, *(file for file in own if table_of(file) != "steps"))
            yield ledger.revised(batch, without={*own, *used}, expired=expired)


def _titles(ledger: Ledger) -> list[Batch]:
    """The title holders: of each profile and seed, the newest that keep a model and train none."""
    holding = [
        batch
        for batch in ledger.batches
        if any(table_of(file) == "models" for file in batch.uses) and not batch.files_of("models")
    ]
    holding.sort(key=lambda batch: batch.partition.day)
    return list({(batch.asset, batch.partition.key[1:]): batch for batch in holding}.values())


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()


def _is_recent(path: Path) -> bool:
    return path.exists() and path.stat().st_mtime > time.time() - GRACE_SECONDS


def _is_open(catalogue: Path) -> bool:
    """DuckDB locks a file for as long as another process has a connection to it."""
    with catalogue.open("r+b") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return True
    return False

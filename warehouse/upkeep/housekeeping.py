"""Dropping old step logs, and deleting the files that the ledger records as replaced."""

import fcntl
import json
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from arenalab._files import locked
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import Batch, Partition
from arenalab.warehouse.ledger.database import LEDGER_NAME, Ledger
from arenalab.warehouse.ledger.integrity import table_of
from arenalab.warehouse.ledger.opening import held_ledger
from arenalab.warehouse.ledger.records import RECORDS_FOLDER, RUNS_FOLDER, Record
from arenalab.warehouse.ledger.run_log import attempts
from arenalab.warehouse.store import Warehouse, remove_abandoned
from arenalab.warehouse.tables.schema import expiring_tables
from arenalab.warehouse.upkeep.space import FULL_BYTES
from arenalab.warehouse.writing import own_tables
from arenalab.warehouse.writing.catalogue import LINK_NAME, publish, relink, template_path

GRACE_SECONDS = 24 * 3600
"""How long files outlast their replacement, for runs that had already chosen to read them."""

_RESERVE = "reserve"
"""A file that only takes up room, which `clean` gives back so that it can write on a full disk."""


def first_kept_day(store: Warehouse, keep_step_days: int | None, today: date) -> date | None:
    """Steps go only when that many days have passed and that many later nights have been run.

    So a clock that is wrong, or a long pause, costs no more than an ordinary night does.
    """
    if not keep_step_days:
        return None if keep_step_days is None else date.max
    nights = [day for day in store.ledger().nights() if day < today]
    return min([today - timedelta(keep_step_days), *nights[-keep_step_days:]])


def tidy(store: Warehouse, keep_steps_from: date | None = None, *, at_once: bool = False) -> None:
    """Unpublish the steps of earlier days, then delete what was replaced and no reader needs."""
    home, grace = store.home, 0 if at_once else GRACE_SECONDS
    if not (home / DATA_FOLDER).exists():
        return
    with held_ledger(home, thorough=True) as ledger:
        if keep_steps_from and (records := list(_without_old_steps(ledger, keep_steps_from))):
            publish(ledger, records)
        oldest = _collect_catalogues(home, catalogue := relink(ledger), grace)
        replaced = ledger.paths("NOT publishers AND NOT users AND changed_in <= ?", oldest)
        unused = [file for file in replaced if not _is_recent(home / file, grace)]
        if unused and any(not set(unused).isdisjoint(b.files + b.uses) for b in ledger.batches):
            raise ledger.refusal("is damaged")  # the records have checksums, and its rows have none
        for file in unused:
            (home / file).unlink(missing_ok=True)
        deleted = "DELETE FROM files WHERE path IN (SELECT value FROM json_each(?))"
        ledger.rows(deleted, json.dumps(unused))
        for scratch in (*home.glob(".*.tmp*"), *home.glob(f"{RECORDS_FOLDER}/.*.tmp")):
            _remove(scratch)
        for scratch in home.glob(f"{RUNS_FOLDER}/.*.tmp"):
            with suppress(FileNotFoundError):  # a run writes and renames these without the lock
                if not _is_recent(scratch, GRACE_SECONDS):
                    scratch.unlink()
        # Enough for a catalogue, and for records and a journal that change every batch.
        size = 2 * (catalogue.stat().st_size + (home / LEDGER_NAME).stat().st_size)
        if shutil.disk_usage(home).free > (size := min(size, 64_000_000)) + FULL_BYTES:
            with (home / _RESERVE).open("ab") as reserve, suppress(OSError):
                os.posix_fallocate(reserve.fileno(), 0, size)


def make_room(store: Warehouse) -> bool:
    """Delete working files, which takes no space to do. Returns whether no run is under way."""
    home = store.home
    is_idle = all(attempt.status != "running" for attempt in attempts(home))
    with locked(home):
        (home / _RESERVE).unlink(missing_ok=True)
        remove_abandoned(home / "staging")
        _collect_catalogues(home, (home / LINK_NAME).resolve(), 0 if is_idle else GRACE_SECONDS)
    return is_idle


def clean(store: Warehouse, keep_steps_from: date | None = None) -> bool:
    """`tidy`, even on a full disk. Unless a run is under way, it returns true and waits no day."""
    tidy(store, keep_steps_from, at_once=(is_idle := make_room(store)))
    return is_idle


def _collect_catalogues(home: Path, current: Path, grace: float) -> int:
    """Delete the catalogues that nobody can be reading. Returns the oldest other's last record."""
    kept = {
        catalogue.stem
        for catalogue in home.glob("catalogues/*.duckdb")
        if catalogue == current or _is_recent(catalogue, grace) or _is_open(catalogue)
    }
    for catalogue in home.glob("catalogues/*.duckdb"):
        if catalogue.stem not in kept:
            own_tables.keep(home, catalogue)
    for path in home.glob("catalogues/*"):
        # A query that spills has a folder `NAME.duckdb.tmp`, which goes with its catalogue.
        if path.name.partition(".")[0] not in kept and path != template_path(home):
            _remove(path)
    numbers = (re.search(r"_(\d+)_", name) for name in kept)
    return min((int(found[1]) if found else 0 for found in numbers), default=0)


def _without_old_steps(ledger: Ledger, first_day: date) -> Iterator[Record]:
    unfinished, expiring = _unfinished(ledger), expiring_tables()
    kept = {b for b in ledger.batches if b.partition.day >= first_day or b.partition in unfinished}
    pinned = {file for batch in (*kept, *_titles(ledger)) for file in batch.uses}
    for batch in ledger.batches:
        own = [file for file in batch.files if table_of(file) in expiring and file not in pinned]
        used = [file for file in batch.uses if file not in pinned and table_of(file) != "models"]
        if batch not in kept and (own or used):
            expired = (*batch.expired, *(file for file in own if table_of(file) != "steps"))
            yield ledger.revised(batch, without={*own, *used}, expired=expired)


def _unfinished(ledger: Ledger) -> set[Partition]:
    """The runs that set out to write a batch and have not yet. They need their steps to resume."""
    written = {(b.partition, b.asset): b for b in ledger.batches if b.status == "published"}
    owed: dict[Partition, set[str]] = {}
    for attempt in attempts(ledger):
        assets = owed.setdefault(attempt.partition, set())
        assets.difference_update(attempt.assets)
        for asset in attempt.assets if attempt.status != "succeeded" else ():
            batch = written.get((attempt.partition, asset))
            if not batch or batch.written_at < attempt.started_at:
                assets.add(asset)
    return {partition for partition, assets in owed.items() if assets}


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


def _is_recent(path: Path, grace: float) -> bool:
    return path.exists() and path.stat().st_mtime > time.time() - grace


def _is_open(catalogue: Path) -> bool:
    """DuckDB locks a file for as long as another process has a connection to it."""
    with catalogue.open("r+b") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return True
    return False

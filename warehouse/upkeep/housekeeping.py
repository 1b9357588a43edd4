"""Dropping old step logs, and deleting the files that the manifest records as replaced."""

import fcntl
import re
import shutil
import time
from collections.abc import Collection
from datetime import date
from pathlib import Path

from arenalab._files import locked
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import Batch
from arenalab.warehouse.ledger.custody import (
    COPIES_FOLDER,
    WEEK_COPIES_FOLDER,
    accounted_for,
    copies,
    kept_week,
)
from arenalab.warehouse.ledger.database import MANIFEST_NAME, Ledger
from arenalab.warehouse.ledger.integrity import DamageError, damage, digest, log_file, table_of
from arenalab.warehouse.ledger.log_index import update_indexes
from arenalab.warehouse.ledger.manifest_file import WEEKS_FOLDER, stored, weeks_named
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.schema import expiring_tables
from arenalab.warehouse.writing.catalogue import publish_manifest, template_path

GRACE_SECONDS = 24 * 3600
"""How long files outlast their replacement, for runs that had already chosen to read them."""

_OUR_WEEK = re.compile(r"[0-9a-f]{16}\.json|\.[0-9a-f]{16}\.tmp")


def tidy(store: Warehouse, keep_steps_from: date | None = None) -> None:
    """Unpublish the steps of earlier days, then delete what was replaced and no reader needs."""
    home = store.home
    if not (home / DATA_FOLDER).exists():
        return
    with locked(home):
        manifest = accounted_for(home, thorough=True)
        if not (home / MANIFEST_NAME).exists():
            return
        if keep_steps_from is not None:
            manifest = _without_old_steps(home, manifest, keep_steps_from)
        is_new = stored(manifest).text != stored(store.ledger()).text
        current = publish_manifest(home, manifest, write=is_new)
        listed = _collect_catalogues(home, current)
        in_use = _shown(home, listed, manifest.replaced)
        kept = [file for file in manifest.replaced if file in in_use or _is_recent(home / file)]
        if unused := set(manifest.replaced).difference(kept):
            for file in unused:
                (home / file).unlink(missing_ok=True)
            publish_manifest(home, manifest.changed(replaced=tuple(kept)))
        _collect_weeks(home, listed)
        for scratch in (*home.glob(".*.tmp"), *home.glob(f"{COPIES_FOLDER}/.*.tmp")):
            _remove(scratch)
        update_indexes(home, manifest)


def _collect_catalogues(home: Path, current: Path) -> set[str]:
    """Delete the catalogues that nobody can be reading, and return what the others list."""
    in_use, kept = set(), {template_path(home).stem}
    for catalogue in current.parent.glob("*.duckdb"):
        if catalogue == current or _is_recent(catalogue) or _is_open(catalogue):
            kept.add(catalogue.stem)
            if (listing := catalogue.with_suffix(".files")).exists():
                in_use.update(listing.read_text(encoding="utf-8").splitlines())
    for path in current.parent.iterdir():
        # A query that spills has a folder `NAME.duckdb.tmp`, which goes with its catalogue.
        if path.name.partition(".")[0] not in kept:
            _remove(path)
    return in_use


def _shown(home: Path, listed: set[str], files: Collection[str]) -> set[str]:
    """Those of the files that are listed, or in a listed week. If a week is damaged, any may be."""
    shown, wanted = listed.intersection(files), set(files)
    for line in listed if wanted else ():
        if line.startswith(WEEKS_FOLDER):
            try:
                week = kept_week(home, Path(line).name)
            except DamageError:
                return wanted
            shown.update(*(wanted.intersection(batch.files) for batch in week.batches))
    return shown


def _collect_weeks(home: Path, listed: set[str]) -> None:
    """Delete the weeks that no manifest names, kept ones included, and that no catalogue lists."""
    if paths := [*home.glob(f"{WEEKS_FOLDER}/*"), *home.glob(f"{WEEK_COPIES_FOLDER}/*")]:
        named = {
            name for path in (home / MANIFEST_NAME, *copies(home)) for name in weeks_named(path)
        }
        for path in paths:
            is_needed = path.name in named or f"{WEEKS_FOLDER}/{path.name}" in listed
            if _OUR_WEEK.fullmatch(path.name) and not is_needed and not _is_recent(path):
                path.unlink()


def _without_old_steps(home: Path, manifest: Ledger, first_day: date) -> Ledger:
    pinning = [b for b in manifest.batches if b.partition.day >= first_day] + _titles(manifest)
    pinned = {file for batch in pinning for file in batch.uses}
    batches, digests, expiring = [], dict(manifest.digests), expiring_tables()

    def stays(file: str) -> bool:
        if table_of(file) != "steps" or file in pinned:
            return True
        if (episodes := log_file(file, "episodes")) not in digests:
            # In format 1 only the two files together can be verified, so this is the last chance.
            if damage(home, digests, episodes):
                return True
            digests[episodes] = digest(home / episodes)
        return False

    for batch in manifest.batches:
        if batch.partition.day < first_day:
            expired = [f for f in batch.files if table_of(f) in expiring and f not in pinned]
            files = tuple(file for file in batch.files if file not in expired and stays(file))
            uses = tuple(f for f in batch.uses if f in pinned or table_of(f) == "models")
            batch = batch.model_copy(
                update={"files": files, "uses": uses, "expired": (*batch.expired, *expired)}
            )
        batches.append(batch)
    return manifest.with_batches(batches, digests)


def _titles(manifest: Ledger) -> list[Batch]:
    """Each profile's newest batches that keep a model and train none: its title holders."""
    holding = [
        batch
        for batch in manifest.batches
        if any(table_of(file) == "models" for file in batch.uses) and not batch.files_of("models")
    ]
    holding.sort(key=lambda batch: (batch.partition.day, batch.partition.run_seed))
    return list({(batch.asset, batch.partition.profile): batch for batch in holding}.values())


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

"""Dropping old step logs, and deleting the files that the manifest records as replaced."""

import fcntl
import shutil
import time
from datetime import date
from pathlib import Path

from arenalab._files import locked
from arenalab.warehouse.catalogue import publish_manifest, template_path
from arenalab.warehouse.custody import COPIES_FOLDER, accounted_for
from arenalab.warehouse.integrity import damage, digest, log_file, table_of
from arenalab.warehouse.log_index import update_indexes
from arenalab.warehouse.manifest import DATA_FOLDER, MANIFEST_NAME, Batch, Manifest
from arenalab.warehouse.store import Warehouse

GRACE_SECONDS = 24 * 3600
"""How long files outlast their replacement, for runs that had already chosen to read them."""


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
        current = publish_manifest(home, manifest, write=manifest.text != store.manifest().text)
        in_use = _collect_catalogues(home, current)
        kept = [file for file in manifest.replaced if file in in_use or _is_recent(home / file)]
        if unused := set(manifest.replaced).difference(kept):
            for file in unused:
                (home / file).unlink(missing_ok=True)
            publish_manifest(home, manifest.changed(replaced=tuple(kept)))
        for scratch in (*home.glob(".*.tmp"), *home.glob(f"{COPIES_FOLDER}/.*.tmp")):
            _remove(scratch)
        update_indexes(home, manifest)


def _collect_catalogues(home: Path, current: Path) -> set[str]:
    """Delete the catalogues that nobody can be reading, and return the files of the others."""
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


def _without_old_steps(home: Path, manifest: Manifest, first_day: date) -> Manifest:
    pinning = [b for b in manifest.batches if b.partition.day >= first_day] + _titles(manifest)
    pinned = {file for batch in pinning for file in batch.uses}
    batches, digests = [], dict(manifest.digests)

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
            files = tuple(filter(stays, batch.files))
            uses = tuple(f for f in batch.uses if f in pinned or table_of(f) == "models")
            batch = batch.model_copy(update={"files": files, "uses": uses})
        batches.append(batch)
    return manifest.with_batches(batches, digests)


def _titles(manifest: Manifest) -> list[Batch]:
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

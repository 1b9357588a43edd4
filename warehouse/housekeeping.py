"""Dropping old step logs, and deleting the files that nothing refers to any more."""

import fcntl
import time
from datetime import date
from pathlib import Path

from arenalab._files import locked
from arenalab.warehouse.catalogue import publish_manifest, template_path
from arenalab.warehouse.manifest import MANIFEST_NAME, Manifest
from arenalab.warehouse.staging import DATA_FOLDER
from arenalab.warehouse.store import Warehouse

GRACE_SECONDS = 24 * 3600
"""How long files outlast their replacement, for runs that had already chosen to read them."""


def tidy(store: Warehouse, keep_steps_from: date | None = None) -> None:
    """Unpublish the steps of earlier days, then delete what no batch, model or reader needs."""
    home = store.home
    if not (home / MANIFEST_NAME).exists():
        return
    with locked(home):
        manifest = store.manifest()
        if keep_steps_from is not None:
            manifest = _without_old_steps(manifest, keep_steps_from)
        current = publish_manifest(home, manifest, write=keep_steps_from is not None)
        needed = {file for batch in manifest.batches for file in (*batch.files, *batch.uses)}
        keep = {template_path(home)}
        for catalogue in current.parent.glob("*.duckdb"):
            listing = catalogue.with_suffix(".files")
            if catalogue == current or _is_recent(catalogue) or _is_open(catalogue):
                needed.update(listing.read_text(encoding="utf-8").splitlines())
                keep |= {catalogue, listing}
        unused = [
            *(set(current.parent.iterdir()) - keep),
            *home.glob(".*.tmp"),
            *(
                path
                for path in home.glob(f"{DATA_FOLDER}/*/*")
                if path.relative_to(home).as_posix() not in needed and not _is_recent(path)
            ),
        ]
        for path in unused:
            path.unlink()


def _without_old_steps(manifest: Manifest, first_day: date) -> Manifest:
    in_lineage = {file for batch in manifest.batches for file in batch.uses}
    batches = []
    for batch in manifest.batches:
        if batch.partition.day < first_day:
            steps = {file for file in batch.files if file.startswith(f"{DATA_FOLDER}/steps/")}
            kept = tuple(file for file in batch.files if file not in steps - in_lineage)
            batch = batch.model_copy(update={"files": kept})
        batches.append(batch)
    return Manifest(batches=tuple(batches))


def _is_recent(path: Path) -> bool:
    return path.stat().st_mtime > time.time() - GRACE_SECONDS


def _is_open(catalogue: Path) -> bool:
    """DuckDB locks a file for as long as another process has a connection to it."""
    with catalogue.open("r+b") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return True
    return False

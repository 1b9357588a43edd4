"""Checking every file of a home, and changing nothing."""

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.custody import (
    WEEK_COPIES_FOLDER,
    copies,
    is_copy_of,
    kept_manifests,
    stored_files,
    unexplained,
)
from arenalab.warehouse.ledger.database import MANIFEST_NAME, Ledger
from arenalab.warehouse.ledger.integrity import ALTERED, MISSING, DamageError, damage
from arenalab.warehouse.ledger.log_index import index_of, index_path
from arenalab.warehouse.ledger.manifest_file import (
    WEEKS_FOLDER,
    intact_week,
    read_manifest,
    stored,
    weeks_named,
)
from arenalab.warehouse.writing.catalogue import catalogue_path, template_path


@dataclass
class Diagnosis:
    """What is wrong with a home. Files are named by their path from it."""

    manifest: Ledger
    """The best record of what is published: the home's manifest, or else a kept copy."""
    manifest_fault: str | None = None
    copy: Path | None = None
    """The kept copy that `manifest` is, if it is one."""
    damaged: dict[str, str] = field(default_factory=dict)
    """By published file, what is wrong with it."""
    unexplained: list[str] = field(default_factory=list)
    working_files: list[str] = field(default_factory=list)
    """Damaged catalogues, indexes and copies of the manifest's weeks, which can be made again."""

    @property
    def faults(self) -> dict[str, str]:
        """By file, what is wrong, as words to follow its name."""
        return (
            ({MANIFEST_NAME: self.manifest_fault} if self.manifest_fault else {})
            | self.damaged
            | dict.fromkeys(self.unexplained, "is in no manifest")
            | dict.fromkeys(self.working_files, "is damaged, and can be made again")
        )


def examine(home: Path) -> Diagnosis:
    """Read every published file. Hold the home's lock, or a publish may look like a fault."""
    found = _best_manifest(home)
    manifest = found.manifest
    found.unexplained = sorted(unexplained(home, manifest))
    for file in sorted(manifest.needed):
        if cause := damage(home, manifest.digests, file):
            found.damaged[file] = cause
    broken = [
        path
        for path in (template_path(home), catalogue_path(home, manifest))
        if path.exists() and not _opens(path)
    ]
    for batch in manifest.batches:
        path = index_path(home, batch)
        if path.exists() and found.damaged.keys().isdisjoint(batch.files):
            broken += [path] * (path.read_bytes() != index_of(home, manifest.digests, batch))
    for name in stored(manifest).weeks.keys() & weeks_named(found.copy or home / MANIFEST_NAME):
        own, copy = home / WEEKS_FOLDER / name, home / WEEK_COPIES_FOLDER / name
        broken += [path for path in (own, *[copy] * copy.exists()) if not intact_week(path)]
    found.working_files = [path.relative_to(home).as_posix() for path in broken]
    return found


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


def _best_manifest(home: Path) -> Diagnosis:
    """The record that accounts for the most files. Among equals, the home's own, or the newest."""
    kept = [Diagnosis(manifest, copy=copy) for copy, manifest in kept_manifests(home)]
    try:
        own, fault = read_manifest(home), "is older than the files in data/"
    except DamageError:
        own, fault = None, "cannot be read"
    if not (home / MANIFEST_NAME).exists():
        if not unexplained(home, Ledger()):
            return Diagnosis(Ledger())
        own, fault = None, MISSING
    elif own and kept and _is_altered(home, own, kept[0].manifest):
        own, fault = None, f"{ALTERED}, or is an old copy"
    candidates = [*([Diagnosis(own)] if own else []), *kept] or [Diagnosis(Ledger())]
    best = min(candidates, key=lambda one: len(unexplained(home, one.manifest)))
    if own is None or best is not candidates[0]:
        best.manifest_fault = fault
    return best


def _is_altered(home: Path, own: Ledger, newest: Ledger) -> bool:
    """A restored backup may match no kept copy either, but then the newest one lacks files."""
    if any(is_copy_of(copy, own) for copy in copies(home)):
        return False
    return newest.needed <= stored_files(home) and not unexplained(home, own)


def _opens(catalogue: Path) -> bool:
    try:
        with duckdb.connect(catalogue, read_only=True) as connection:
            connection.execute("FROM batches").fetchall()
    except duckdb.Error as error:
        return "Conflicting lock" in str(error)  # a client has it open for writing
    return True

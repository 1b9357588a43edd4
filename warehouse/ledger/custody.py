"""Accounting for every file in `data/`, so that a lost or outdated manifest is noticed.

`manifests/` holds copies of the newest manifests and of their weeks, and the list of the files that
a publish is moving in. Whoever changes the manifest holds the home's lock.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from arenalab._files import replacing
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.database import MANIFEST_NAME, Ledger, Week
from arenalab.warehouse.ledger.integrity import DamageError, table_of
from arenalab.warehouse.ledger.manifest_file import (
    WEEKS_FOLDER,
    intact_week,
    parse,
    read_manifest,
    read_week,
    short_digest,
    stored,
    week_text,
)

COPIES_FOLDER = "manifests"
WEEK_COPIES_FOLDER = f"{COPIES_FOLDER}/weeks"

_COPIES = 8
_ARRIVING = f"{COPIES_FOLDER}/arriving"


def stored_files(home: Path) -> set[str]:
    """The files in `data/` of the kinds that ArenaLab writes. Any others are left alone."""
    return {
        f"{DATA_FOLDER}/{folder.name}/{name}"
        for folder in home.glob(f"{DATA_FOLDER}/*/")
        for name in os.listdir(folder)  # noqa: PTH208  # a year has too many for a Path each
        if name.endswith((".parquet", ".safetensors")) and not name.startswith(".")
    }


def announce(home: Path, files: Collection[str]) -> None:
    """Note the files that are about to move in, so that a crash leaves none unexplained."""
    with replacing(home / _ARRIVING) as scratch:
        scratch.write_text("\n".join({*_arriving(home), *files}), encoding="utf-8")


def settled(home: Path, manifest: Ledger) -> Ledger:
    """The manifest, with what a publish that was cut short moved in counted as replaced."""
    left = {file for file in _arriving(home) if file not in manifest.explained}
    return (
        manifest.changed(replaced=tuple(sorted({*manifest.replaced, *left}))) if left else manifest
    )


def unexplained(home: Path, manifest: Ledger) -> set[str]:
    """The stored files that the manifest knows nothing of."""
    manifest = settled(home, manifest)
    unlisted = stored_files(home) - manifest.explained
    if manifest.inherited is None and not _hold_another_batch(home, manifest, unlisted):
        return set()
    return unlisted


def accounted_for(home: Path, *, thorough: bool = False) -> Ledger:
    """The manifest to build on. It is refused if `data/` shows that it is lost or outdated.

    Unless `thorough`, the manifest that was written last is taken at its word.
    """
    manifest = settled(home, written := read_manifest(home))
    if not thorough and any(is_copy_of(copy, written) for copy in copies(home)[:1]):
        return manifest
    if strays := unexplained(home, manifest):
        cause = "does not list" if (home / MANIFEST_NAME).exists() else "is missing, but there are"
        raise DamageError(
            f"{home / MANIFEST_NAME} {cause} {len(strays):,} files in {DATA_FOLDER}/, such as "
            f"{min(strays)}. Nothing was changed. `arenalab doctor --repair` rebuilds the manifest."
        )
    if manifest.inherited is None:
        return manifest.changed(inherited=tuple(sorted(stored_files(home) - manifest.explained)))
    return manifest


def write_manifest(home: Path, manifest: Ledger) -> None:
    """Keep a copy, then replace the home's manifest. That is the moment of publication."""
    earlier = copies(home)
    number = int(earlier[0].name[:9]) + 1 if earlier else 1
    text, weeks, _ = stored(manifest)
    for name, week in weeks.items():
        copy, own = (folder / name for folder in _week_folders(home))
        for target, twin in ((copy, own), (own, copy)):
            if not target.exists():
                with replacing(target) as scratch:
                    scratch.write_bytes(intact_week(twin) or week_text(week))
    for path in (f"{COPIES_FOLDER}/{number:09}-{short_digest(text)}.json", MANIFEST_NAME):
        with replacing(home / path) as scratch:
            scratch.write_bytes(text)
    for outdated in (home / _ARRIVING, *earlier[_COPIES - 1 :]):
        outdated.unlink(missing_ok=True)


def copies(home: Path) -> list[Path]:
    """The kept manifests, newest first."""
    return sorted(home.glob(f"{COPIES_FOLDER}/{'[0-9]' * 9}-*.json"), reverse=True)


def is_copy_of(copy: Path, manifest: Ledger) -> bool:
    """Whether the kept file was written from this manifest."""
    return copy.stem.endswith(short_digest(stored(manifest).text))


def kept_manifests(home: Path) -> Iterator[tuple[Path, Ledger]]:
    """The copies that are intact, newest first."""
    for copy in copies(home):
        if copy.stem.endswith(short_digest(text := copy.read_bytes())):
            try:
                manifest = parse(copy, text, _week_folders(home))
            except DamageError:
                continue
            yield copy, manifest


def kept_week(home: Path, name: str) -> Week:
    """A week of a present or an earlier manifest."""
    return read_week(name, _week_folders(home))


def _week_folders(home: Path) -> tuple[Path, Path]:
    return home / WEEK_COPIES_FOLDER, home / WEEKS_FOLDER


def _arriving(home: Path) -> list[str]:
    try:
        return (home / _ARRIVING).read_text(encoding="utf-8").split()
    except FileNotFoundError:
        return []


def _hold_another_batch(home: Path, manifest: Ledger, files: Collection[str]) -> bool:
    """Format 1 did not record what it replaced, but each batch's validations say whose it is."""
    known = {(batch.asset, batch.partition) for batch in manifest.batches}
    for file in files:
        if table_of(file) == "validations":
            with suppress(pa.ArrowException, OSError):
                for row in pq.read_table(home / file, partitioning=None).to_pylist()[:1]:
                    if (row["asset"], Partition(**row)) not in known:
                        return True
    return False

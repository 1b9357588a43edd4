"""Taking rows out of the warehouse: those that are damaged, and those of a run to forget."""

import shutil
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from arenalab._errors import InputError, did_you_mean
from arenalab._files import locked, unique_name
from arenalab.warehouse.ledger.batches import Batch, Partition
from arenalab.warehouse.ledger.custody import accounted_for, settled, stored_files
from arenalab.warehouse.ledger.database import MANIFEST_NAME, Ledger
from arenalab.warehouse.ledger.integrity import NAMED_BY_ID, table_of
from arenalab.warehouse.ledger.log_index import update_indexes
from arenalab.warehouse.ledger.manifest_file import WEEKS_FOLDER
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep.doctor import Diagnosis, examine
from arenalab.warehouse.upkeep.salvage import salvaged
from arenalab.warehouse.writing.catalogue import publish_manifest

LOST_AND_FOUND = "lost+found"

_DISPENSABLE = ("steps", "validations", *NAMED_BY_ID)
"""A batch's other rows are still true without these."""


@dataclass
class Repair:
    """What was wrong, and what was done about it."""

    diagnosis: Diagnosis
    recovered: list[Batch] = field(default_factory=list)
    """Rebuilt from their files."""
    unpublished: list[Batch] = field(default_factory=list)
    reduced: list[Batch] = field(default_factory=list)
    """Still published, without a file that running them again would bring back."""
    set_aside: list[str] = field(default_factory=list)
    folder: Path | None = None
    """Where the files that were set aside are."""


def repair(store: Warehouse) -> Repair:
    """Make the home sound. No file of data is deleted: those that go move to `lost+found`."""
    home = store.home
    with locked(home):
        done = Repair(found := examine(home))
        if not found.faults:
            return done
        for file in found.working_files:
            (home / file).unlink(missing_ok=True)
        known = settled(home, found.manifest).changed(inherited=())
        whole = salvaged(home, known, found.unexplained)
        listed = {batch.batch_id for batch in known.batches}
        done.recovered = [batch for batch in whole.batches if batch.batch_id not in listed]
        mended = _without(whole, found.damaged, done)
        mended = mended.changed(replaced=tuple(sorted(set(known.replaced) - mended.needed)))
        done.set_aside = sorted(stored_files(home) - mended.explained)
        folder = home / LOST_AND_FOUND / unique_name()
        if found.manifest_fault and (home / MANIFEST_NAME).exists():
            folder.mkdir(parents=True)
            (folder / MANIFEST_NAME).write_bytes((home / MANIFEST_NAME).read_bytes())
        if found.manifest_fault and (home / WEEKS_FOLDER).exists():
            shutil.copytree(home / WEEKS_FOLDER, folder / WEEKS_FOLDER)
        # First, so that a crash leaves missing files, which the next repair unpublishes.
        for file in done.set_aside:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (home / file).rename(folder / file)
        publish_manifest(home, mended)
        update_indexes(home, mended)
        done.folder = folder if folder.exists() else None
    return done


def forget(store: Warehouse, partition: Partition) -> list[Batch]:
    """Unpublish every batch of a run. Housekeeping then deletes the files that no other uses."""
    store.published()
    with locked(store.home):
        manifest = accounted_for(store.home, thorough=True)
        gone = [batch for batch in manifest.batches if batch.partition == partition]
        if not gone or not partition.profile:
            raise InputError(_no_such_run(manifest, partition))
        others = [batch for batch in manifest.batches if batch.partition != partition]
        publish_manifest(store.home, manifest.with_batches(others, manifest.digests))
    return gone


def _without(manifest: Ledger, damaged: Collection[str], done: Repair) -> Ledger:
    batches, shared = [], dict[str, Batch]()
    for batch in sorted(manifest.batches, key=lambda batch: batch.written_at):
        hit = [file for file in batch.files if file in damaged]
        if any(table_of(file) not in _DISPENSABLE for file in hit):
            done.unpublished.append(batch)
            continue
        lost = tuple(file for file in hit if table_of(file) in NAMED_BY_ID)
        shared |= dict.fromkeys(lost, batch)  # any one batch writes it again for all
        if any(table_of(file) == "steps" for file in hit):
            done.reduced.append(batch)
        kept = {
            name: tuple(file for file in getattr(batch, name) if file not in damaged)
            for name in ("files", "uses")
        }
        batches.append(batch.model_copy(update=kept | {"lost": batch.lost + lost}))
    done.reduced = list(dict.fromkeys([*done.reduced, *shared.values()]))
    return manifest.with_batches(batches, manifest.digests)


def _no_such_run(manifest: Ledger, wanted: Partition) -> str:
    runs = {batch.partition for batch in manifest.batches if batch.partition.profile}
    own = [run for run in runs if run.profile == wanted.profile]
    if seeds := sorted(run.run_seed for run in own if run.day == wanted.day):
        hint = f" That day has the seeds {', '.join(map(str, seeds))}."
    elif days := sorted(run.day for run in own):
        hint = f" Its days are from {days[0]} to {days[-1]}."
    else:
        hint = did_you_mean(wanted.profile, {run.profile for run in runs})
    day, profile, seed = wanted.key
    return f'Nothing is published for {day}, profile "{profile}", seed {seed}.{hint}'

"""Taking rows out of the warehouse: those that are damaged, and those of a run to forget."""

import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from arenalab._errors import InputError, did_you_mean
from arenalab._files import locked, unique_name
from arenalab.warehouse.ledger.batches import SHARED, Batch, Partition
from arenalab.warehouse.ledger.database import LEDGER_NAME, Ledger
from arenalab.warehouse.ledger.integrity import NAMED_BY_ID, log_file, table_of
from arenalab.warehouse.ledger.migration import migrate
from arenalab.warehouse.ledger.opening import held_ledger, unexplained
from arenalab.warehouse.ledger.records import Record
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep.doctor import Diagnosis, examine
from arenalab.warehouse.writing.catalogue import publish

LOST_AND_FOUND = "lost+found"

_DISPENSABLE = ("steps", "validations", *NAMED_BY_ID)
"""A batch's other rows are still true without these."""


@dataclass
class Repair:
    """What was wrong, and what was done about it."""

    diagnosis: Diagnosis
    unpublished: list[Batch] = field(default_factory=list)
    reduced: list[Batch] = field(default_factory=list)
    """Still published, without a file that running them again would bring back."""
    set_aside: list[str] = field(default_factory=list)
    folder: Path | None = None
    """Where the files that were set aside are."""


def repair(store: Warehouse) -> Repair:
    """Make the home sound. No file of data is deleted: those that go move to `lost+found`."""
    home, old = store.home, migrate(store.home)
    with locked(home):
        done = Repair(found := examine(home, old))
        if not found.faults:
            return done
        if old:
            raise InputError(f"{home} cannot be repaired, as it is read-only or out of space.")
        ledger, folder = found.ledger, home / LOST_AND_FOUND / unique_name()
        damaged = {*found.faults, *_useless_without(ledger, found.faults.keys() & ledger.needed)}
        records = _without(ledger, damaged, done)
        gone = {*damaged, *unexplained(ledger)}
        # First, so that a crash leaves missing files, which the next repair unpublishes.
        for file in sorted(file for file in gone if (home / file).exists()):
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copy if file == LEDGER_NAME else shutil.move)(home / file, folder / file)
            done.set_aside.append(file)
        done.folder = folder if folder.exists() else None
        ledger.save()
        publish(Ledger(home, home / LEDGER_NAME), records)
    return done


def forget(store: Warehouse, partition: Partition) -> list[Batch]:
    """Unpublish every batch of a run. Housekeeping then deletes the files that no other uses."""
    store.published()
    with held_ledger(store.home, thorough=True) as ledger:
        if not (gone := ledger.find(**dict(partition))) or not partition.profile:
            raise InputError(_no_such_run(ledger, partition))
        publish(ledger, [Record(withdrawn=tuple(batch.batch_id for batch in gone))])
    return gone


def _useless_without(ledger: Ledger, damaged: Collection[str]) -> Iterator[str]:
    """The steps of damaged episodes, and the row of a damaged model."""
    yield from (log_file(file, "steps") for file in damaged if table_of(file) == "episodes")
    for batch in ledger.batches:
        weights = [file for file in batch.files if file in damaged and "safetensors" in file]
        for file in set(batch.files_of("models")).difference(damaged) if weights else ():
            if ledger.read(file)["path"][0].as_py() in weights:
                yield file


def _without(ledger: Ledger, damaged: Collection[str], done: Repair) -> list[Record]:
    """The records that unpublish the damaged files. There is always one, for a new catalogue."""
    records, shared = [], dict[str, Batch]()
    for batch in ledger.batches:
        hit = [file for file in batch.files if file in damaged]
        rows = {file for file in batch.files if table_of(file) not in _DISPENSABLE}
        if rows and rows.issubset(hit):
            done.unpublished.append(batch)
        elif hit or any(file in damaged for file in batch.uses):
            lost = tuple(file for file in hit if table_of(file) in NAMED_BY_ID)
            shared |= dict.fromkeys(lost, batch)  # any one batch writes it again for all
            if any(table_of(file) == "steps" or file in rows for file in hit):
                done.reduced.append(batch)
            # Episodes beside other rows are the by-product of a duel or a training.
            logs = set(batch.files_of("episodes"))
            by_products = logs.intersection(hit) if rows - logs else set()
            is_hurt = bool(rows.intersection(hit) - by_products) and batch.partition != SHARED
            changes = {"lost": batch.lost + lost, "expired": (*batch.expired, *sorted(by_products))}
            incomplete = batch.incomplete or is_hurt
            records.append(ledger.revised(batch, damaged, incomplete=incomplete, **changes))
    done.reduced = list(dict.fromkeys([*done.reduced, *shared.values()]))
    return [*records, Record(withdrawn=tuple(batch.batch_id for batch in done.unpublished))]


def _no_such_run(ledger: Ledger, wanted: Partition) -> str:
    runs = {batch.partition for batch in ledger.batches if batch.partition.profile}
    own = [run for run in runs if run.profile == wanted.profile]
    if seeds := sorted(run.run_seed for run in own if run.day == wanted.day):
        hint = f" That day has the seeds {', '.join(map(str, seeds))}."
    elif days := sorted(run.day for run in own):
        hint = f" Its days are from {days[0]} to {days[-1]}."
    else:
        hint = did_you_mean(wanted.profile, {run.profile for run in runs})
    day, profile, seed = wanted.key
    return f'Nothing is published for {day}, profile "{profile}", seed {seed}.{hint}'

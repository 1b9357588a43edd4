"""Opening the ledger to read or change it, unless `data/` shows that it is lost or outdated."""

import errno
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from arenalab._files import locked, sync
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import Batch
from arenalab.warehouse.ledger.database import LEDGER_NAME, Ledger
from arenalab.warehouse.ledger.integrity import DamageError, stored_files
from arenalab.warehouse.ledger.migration import migrate
from arenalab.warehouse.ledger.records import (
    HEAD,
    RECORDS_FOLDER,
    RUNS_FOLDER,
    Head,
    Record,
    is_intact,
    read_head,
    read_intact,
    record_path,
    sealed,
    stored_runs,
    write,
)


def open_ledger(home: Path) -> Ledger:
    """The home's ledger, which is empty until something is published. Do not hold the lock."""
    try:
        return migrate(home) or _stored(home)
    except (DamageError, OSError):
        if os.access(home, os.W_OK, effective_ids=True) or not read_head(home):
            raise
        return from_records(home, Ledger(home))[0]  # as no repair can run there


@contextmanager
def held_ledger(home: Path, *, thorough: bool = False) -> Iterator[Ledger]:
    """The ledger to build on, under the home's lock. If `thorough`, it must explain every file."""
    if migrate(home):
        raise OSError(errno.EROFS, f"{home} cannot be upgraded, as it is read-only or out of space")
    with locked(home):
        if not (ledger := _stored(home)).file:
            ledger.save()
            ledger = _stored(home)
        newest, arriving = ledger.newest, (read_head(home) or Head()).arriving
        if newest and not (home / record_path(newest)).exists():
            raise ledger.refusal(f"is newer than the records in {DATA_FOLDER}/")
        strays = unexplained(ledger) if thorough else {record_path(newest + 1)}
        if strays := {file for file in strays.difference(arriving) if (home / file).exists()}:
            raise ledger.refusal(f"does not list some files, such as {min(strays)}")
        _undo(ledger, arriving)
        yield ledger


@contextmanager
def changing(
    ledger: Ledger, records: Sequence[Record], moves: Mapping[str, Path]
) -> Iterator[list[Batch]]:
    """Move files in and add records to a held ledger, all or none. The block sees the change."""
    home, newest = ledger.home, ledger.newest
    texts = {record_path(newest + n): sealed(record) for n, record in enumerate(records, start=1)}
    write(home / HEAD, sealed(Head(newest=newest, arriving=(*moves, *texts))))
    try:
        for name, file in moves.items():
            (home / name).parent.mkdir(exist_ok=True)
            file.replace(home / name)
        for folder in {(home / name).parent for name in moves} | {home / DATA_FOLDER}:
            sync(folder)
        for path, text in texts.items():
            write(home / path, text)
        ledger.rows("BEGIN IMMEDIATE")
        yield ledger.apply(texts)
        ledger.rows("COMMIT")  # the moment of publication
    except BaseException:
        with suppress(DamageError):  # if there is nothing to roll back
            ledger.rows("ROLLBACK")
        _undo(ledger, (*moves, *texts))
        raise
    with suppress(OSError):  # a head that is behind is caught up with by the next change
        write(home / HEAD, sealed(Head(newest=ledger.newest)))


def from_records(home: Path, own: Ledger) -> tuple[Ledger, list[str]]:
    """A ledger in memory, from the home's records, and the paths of those that are damaged.

    The copy in `own` stands in for a damaged record. One that has none is taken as empty.
    """
    copies = {path: text for path, text in own.records().items() if is_intact(text)}
    head, numbers = read_head(home), _numbers(home)
    # A ledger may be ahead of the head: after a crash, or if a backup's data/ was copied over.
    ahead = {own.newest} & numbers if head else {own.newest} | numbers
    changes = [record_path(n + 1) for n in range(max([head.newest if head else 0, *ahead]))]
    runs = {*own.records(RUNS_FOLDER), *stored_runs(home)}
    texts = {path: read_intact(home / path) for path in (*changes, *sorted(runs))}
    damaged = [path for path, text in texts.items() if not text]
    intact = dict.fromkeys(changes, sealed(Record())) | copies
    intact |= {path: text for path, text in texts.items() if text}
    (ledger := Ledger(home)).apply({path: intact[path] for path in texts if path in intact})
    return ledger, [*damaged, HEAD] if changes and not head else damaged


def unexplained(ledger: Ledger) -> set[str]:
    """The files in `data/` that the ledger knows nothing of."""
    newest = ledger.newest
    later = {record_path(number) for number in _numbers(ledger.home) if number > newest}
    return later | stored_files(ledger.home).difference(ledger.paths("true"))


def _numbers(home: Path) -> set[int]:
    return {int(file.stem) for file in home.glob(f"{RECORDS_FOLDER}/{'[0-9]' * 9}.json")}


def _stored(home: Path) -> Ledger:
    head, file = read_head(home), home / LEDGER_NAME  # in this order, as the ledger moves first
    has_data = not file.exists() and (unexplained(Ledger(home)) or (head and head.newest))
    if has_data and not file.exists():  # again, as the first publish may have just made both
        raise Ledger(home).refusal(f"is missing, but {DATA_FOLDER}/ is not empty")
    ledger = Ledger(home, file if file.exists() else None)
    if head and ledger.newest < head.newest:
        raise ledger.refusal(f"is older than the records in {DATA_FOLDER}/")
    return ledger


def _undo(ledger: Ledger, arriving: Sequence[str]) -> None:
    """Delete what a change that was cut short had moved in. No reader ever saw it."""
    known = "SELECT 1 FROM files WHERE path = ?1 UNION SELECT 1 FROM records WHERE path = ?1"
    for file in arriving:
        if not ledger.rows(known, file):
            (ledger.home / file).unlink(missing_ok=True)

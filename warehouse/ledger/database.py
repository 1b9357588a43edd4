"""`ledger.sqlite`: the records, indexed, so that a year of them is as quick to ask as a night."""

import errno
import json
import os
import shutil
import sqlite3
import weakref
from collections.abc import Container, Iterable, Mapping
from datetime import UTC, date
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from arenalab._files import replacing
from arenalab._provenance import is_edited
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import SHARED, Batch, Partition
from arenalab.warehouse.ledger.integrity import DamageError, table_of, verify
from arenalab.warehouse.ledger.records import (
    FORMAT_VERSION,
    HEAD,
    RECORDS_FOLDER,
    Attempt,
    Head,
    Record,
    is_intact,
    read_intact,
    record_path,
    refuse_newer,
    sealed,
    write,
)

LEDGER_NAME = "ledger.sqlite"

_SYSTEM_ERRORS = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_READONLY: errno.EROFS,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_IOERR: errno.EIO,
    sqlite3.SQLITE_BUSY: errno.EBUSY,
}
_RUN = "day = ? AND profile = ? AND run_seed = ?"
_PLAIN = ("batch_id", "asset", "profile_hash", "status", "package_version", "package_commit")


class Ledger:
    """Every batch that the warehouse shows. Take a new one to be sure of seeing a later change."""

    def __init__(self, home: Path, file: Path | None = None) -> None:
        """Without a file, it is empty and in memory."""
        self.home, self.file = home, file
        # The default journal, as a reader of a write-ahead log needs room to write beside it.
        self._connection = sqlite3.connect(
            file or ":memory:", timeout=600, isolation_level=None, check_same_thread=False
        )
        weakref.finalize(self, self._connection.close)
        self.rows("PRAGMA temp_store = MEMORY")  # so that it can sort on a full disk
        if file is None:
            schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
            self._connection.executescript(f"{schema} PRAGMA user_version = {FORMAT_VERSION}")
        refuse_newer(home / LEDGER_NAME, self.rows("PRAGMA user_version")[0][0])

    def rows(self, statement: str, *given: object) -> list[Any]:
        """Run a statement. A full or read-only disk raises `OSError`, and damage `DamageError`."""
        try:
            return self._connection.execute(statement, given).fetchall()
        except (sqlite3.Error, UnicodeError) as error:
            if code := _SYSTEM_ERRORS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise OSError(code, os.strerror(code), str(self.file)) from error
            raise self.refusal("is damaged") from error

    def refusal(self, fault: str) -> DamageError:
        """The error for a ledger that cannot be built on."""
        advice = "Nothing was changed. `arenalab doctor --repair` rebuilds it."
        return DamageError(f"{self.home / LEDGER_NAME} {fault}. {advice}")

    @property
    def newest(self) -> int:
        """The number of its last record."""
        ((path,),) = self.rows(f"SELECT max(path) FROM records WHERE {_within(RECORDS_FOLDER)}")
        if path and not Path(str(path)).stem.isdecimal():
            raise self.refusal("is damaged")
        return int(Path(path).stem) if path else 0

    def records(self, folder: str = DATA_FOLDER) -> dict[str, bytes]:
        """By path, its copies of the records in a folder."""
        return dict(self.rows(f"SELECT path, text FROM records WHERE {_within(folder)} ORDER BY 1"))

    def find(self, **columns: object) -> list[Batch]:
        """The batches that have these values in the table `batches`, in the order of writing."""
        query = f"""SELECT batch_id, text FROM batches JOIN records ON path = record
            WHERE {" AND ".join(f"{name} = ?" for name in columns) or 1} ORDER BY written_at"""
        found = []
        for batch_id, text in self.rows(query, *map(str, columns.values())):
            if not is_intact(text):
                raise self.refusal("is damaged")
            found += [b for b in Record.model_validate_json(text).batches if b.batch_id == batch_id]
        return found

    @cached_property
    def batches(self) -> tuple[Batch, ...]:
        """All of them, in the order of their writing. `find` is quicker for some."""
        return tuple(self.find())

    def nights(self) -> list[date]:
        """The days on which a run has published something, in order."""
        query = "SELECT DISTINCT day FROM batches WHERE profile <> '' ORDER BY day"
        return [date.fromisoformat(day) for (day,) in self.rows(query)]

    def published(self, partition: Partition) -> dict[str, Batch]:
        """The partition's published batches, by asset."""
        return {batch.asset: batch for batch in self.find(**dict(partition), status="published")}

    def input(self, asset: str, partition: Partition) -> Batch | None:
        """The asset's batch that a run of this partition reads."""
        runs = (self.find(asset=asset, **dict(p), status="published") for p in (partition, SHARED))
        return next((batch for found in runs for batch in found if not batch.incomplete), None)

    def version(self, asset: str, partition: Partition) -> str:
        """The version of that batch, or nothing if there is none."""
        batch = self.input(asset, partition)
        return batch.version if batch else ""

    def is_stale(self, batch: Batch) -> bool:
        """Whether the rows or the user's code that it was computed from have changed since."""
        found = self.rows("SELECT stale, code FROM batches WHERE batch_id = ?", batch.batch_id)
        return any(stale or code in self.edited_code for stale, code in found)

    @cached_property
    def edited_code(self) -> list[str]:
        """The values of the column `code` that name files which have been edited since."""
        edited = cache(is_edited)
        codes = self.rows("SELECT DISTINCT code FROM batches WHERE code <> '[]' ORDER BY 1")
        return [
            c for (c,) in codes if any(edited(tuple(f), hashed) for hashed, *f in json.loads(c))
        ]

    def paths(self, condition: str, *given: object) -> list[str]:
        """The files whose rows of the table `files` meet the condition."""
        return [path for (path,) in self.rows(f"SELECT path FROM files WHERE {condition}", *given)]

    @cached_property
    def files(self) -> list[str]:
        """Every published file."""
        return self.paths("publishers")

    def files_of(self, table: str) -> list[str]:
        """The published files that hold the table's rows."""
        return [f"{DATA_FOLDER}/{table}/{name}.parquet" for name in self.file_names(table).split()]

    def file_names(self, table: str) -> str:
        """Their names in one string, without the suffix, as a year has too many for a list."""
        folder = f"{DATA_FOLDER}/{table}"
        name = f"substr(path, {len(folder) + 2}, length(path) - {len(f'{folder}/.parquet')})"
        wanted = f"publishers AND {_within(folder)} AND path GLOB '*.parquet'"
        return self.rows(f"SELECT group_concat({name}, ' ') FROM files WHERE {wanted}")[0][0] or ""

    @cached_property
    def needed(self) -> frozenset[str]:
        """The files that are published, or that a published batch uses."""
        return frozenset(self.paths("publishers OR users"))

    def digests(self, files: Iterable[str]) -> dict[str, str]:
        """The digests of those of the files that are not named by them."""
        query = "SELECT value, digest FROM json_each(?) JOIN files ON files.path = value"
        return dict(self.rows(f"{query} WHERE digest NOTNULL", json.dumps(list(files))))

    def verified(self, files: Iterable[str]) -> list[Path]:
        """The full paths of published files. One that is damaged raises `DamageError`."""
        verify(self.home, self.digests(files := list(files)), files)
        return [self.home / file for file in files]

    def read(self, file: str, **options: Any) -> pa.Table:
        """The rows of one published file, verified. The options are those of `read_table`."""
        return pq.read_table(*self.verified([file]), partitioning=None, **options)

    def revised(self, batch: Batch, without: Container[str] = (), **changes: object) -> Record:
        """The record that changes a batch, which then neither has nor uses those files."""
        kept = {
            n: tuple(f for f in getattr(batch, n) if f not in without) for n in ("files", "uses")
        }
        batch = batch.model_copy(update=kept | changes)
        return Record(batches=(batch,), digests=self.digests(batch.files + batch.uses))

    def apply(self, texts: Mapping[str, bytes]) -> list[Batch]:
        """Take in these records, by path and in order. Returns the batches that came or went."""
        changed = []
        for path, text in texts.items():
            self.rows("REPLACE INTO records VALUES (?, ?)", path, text)
            if path.startswith(RECORDS_FOLDER):
                changed += self._apply(path, Record.model_validate_json(text))
        touched = {batch.partition for batch in changed}
        runs = {tuple(map(str, partition.key)) for partition in touched}
        if SHARED in touched:
            runs = set(self.rows("SELECT DISTINCT day, profile, run_seed FROM batches"))
        for run in runs:
            self._mark_stale(run)
        for name in ("batches", "files", "needed", "edited_code"):
            vars(self).pop(name, None)
        return changed

    def _apply(self, path: str, record: Record) -> list[Batch]:
        number = int(Path(path).stem)
        gone = [old for name in record.withdrawn for old in self.find(batch_id=name)]
        for batch in record.batches:
            # A failed attempt replaces only an earlier failure, so published rows outlive it.
            failed = {"status": batch.status} if batch.status == "quarantined" else {}
            again = self.find(batch_id=batch.batch_id)
            gone += again or self.find(asset=batch.asset, **dict(batch.partition), **failed)
        for old in gone:
            self._count(old.files, old.uses, -1, number)
            stays = any(batch.batch_id == old.batch_id for batch in record.batches)
            for table in ("batches", "sources", *["episode_index"] * (not stays)):
                self.rows(f"DELETE FROM {table} WHERE batch_id = ?", old.batch_id)
        for batch in record.batches:
            self._count(batch.files, batch.uses, 1, number)
            self._insert(path, batch)
        self._count(record.replaced, (), 0, number)
        for file, digest in record.digests.items():
            self.rows("UPDATE files SET digest = ? WHERE path = ?", digest, file)
        return [*gone, *record.batches]

    def _count(self, files: Iterable[str], uses: Iterable[str], change: int, number: int) -> None:
        for column, paths in (("publishers", files), ("users", uses)):
            statement = f"""INSERT INTO files (path, {column}, changed_in)
                SELECT value, ?2, ?3 FROM json_each(?1) WHERE true
                ON CONFLICT (path) DO UPDATE SET {column} = {column} + ?2, changed_in = ?3"""
            self.rows(statement, json.dumps(list(paths)), change, number)

    def _insert(self, path: str, batch: Batch) -> None:
        played = [Path(f).stem for f in batch.files + batch.lost if table_of(f) == "scenarios"]
        row = {name: getattr(batch, name) for name in _PLAIN} | {
            **{name: str(value) for name, value in batch.partition},
            "written_at": f"{batch.written_at.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}",
            "scenario_ids": json.dumps(played),
            "user_code": json.dumps(batch.user_code, sort_keys=True),
            "record": path,
            "has_lost_files": bool(batch.lost),
        }
        places = ", ".join("?" * len(row))
        self.rows(f"INSERT INTO batches ({', '.join(row)}) VALUES ({places})", *row.values())
        code = [(hashed, *batch.code_files.get(n, ())) for n, hashed in batch.user_code.items()]
        inputs = batch.inputs | ({"its own rows": "lost"} if batch.incomplete else {})  # never met
        sources = batch.batch_id, batch.version, json.dumps(inputs), json.dumps(code)
        self.rows("INSERT INTO sources VALUES (?, ?, ?, ?)", *sources)

    def _mark_stale(self, run: tuple[str, ...]) -> None:
        """A batch's inputs are its own run's or shared, so no other run can make it stale."""
        query = f"SELECT asset, status, sources.* FROM batches NATURAL JOIN sources WHERE {_RUN}"
        own, shared = self.rows(query, *run), self.rows(query, *map(str, SHARED.key))
        current = {row[0]: row[3:] for row in (*shared, *own) if row[1] == "published"}

        @cache
        def state(inputs: str, own_code: str) -> tuple[bool, set[tuple[str, ...]]]:
            stale, code = False, set(map(tuple, json.loads(own_code)))
            for asset, version in json.loads(inputs).items():
                now, *sources = current.get(asset, ("", "{}", "[]"))
                is_stale, behind = state(*sources)
                stale, code = stale or is_stale or now != version, code | behind
            return stale, code

        update = """UPDATE batches SET stale = ?1, code = ?2
            WHERE batch_id = ?3 AND (stale, code) <> (?1, ?2)"""
        for _, _, batch_id, _, *sources in own:
            stale, code = state(*sources)
            self.rows(update, stale, json.dumps(sorted(code)), batch_id)

    def save(self) -> None:
        """Make this the home's ledger, and its records the home's. Hold the home's lock."""
        for path, text in self.records().items():
            if read_intact(self.home / path) != text:
                write(self.home / path, text)
        write(self.home / HEAD, sealed(Head(newest=self.newest)))
        with replacing(self.home / LEDGER_NAME) as scratch:
            self.rows("VACUUM INTO ?", str(scratch))
            (self.home / f"{LEDGER_NAME}-journal").unlink(missing_ok=True)  # that of the old file


def in_memory(home: Path, records: Iterable[Record], attempts: Iterable[Attempt]) -> Ledger:
    """The ledger of these records and runs. Nothing is written."""
    ledger = Ledger(home)
    ledger.apply({record_path(n): sealed(record) for n, record in enumerate(records, start=1)})
    ledger.apply({attempt.path: sealed(attempt) for attempt in attempts})
    return ledger


def install(home: Path, records: Iterable[Record], attempts: Iterable[Attempt]) -> None:
    """Give the home these records in the place of any that it had. Hold the home's lock."""
    ledger = in_memory(home, records, attempts)
    shutil.rmtree(home / RECORDS_FOLDER, ignore_errors=True)
    ledger.save()


def _within(folder: str) -> str:
    """The condition that `path` is in the folder, in a form that an index answers."""
    return f"path > '{folder}/' AND path < '{folder}0'"

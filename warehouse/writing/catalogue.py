"""The DuckDB file that SQL users open: commented views over the published Parquet files.

A process that holds a DuckDB file open blocks every writer, so a catalogue is never changed.
Each state of the ledger gets a new one, and the link `warehouse.duckdb` moves to it.
"""

import atexit
import errno
import glob
import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa

from arenalab._files import replacing, unique_name
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import SHARED, Batch
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.integrity import table_of
from arenalab.warehouse.ledger.opening import changing
from arenalab.warehouse.ledger.records import Record, record_path, write
from arenalab.warehouse.ledger.run_log import attempts
from arenalab.warehouse.tables.queries import (
    Connection,
    quoted,
    read_sql,
    scratch_database,
    sql_files,
)
from arenalab.warehouse.tables.schema import column_comments, declarations, tables
from arenalab.warehouse.writing import own_tables

LINK_NAME = "warehouse.duckdb"

_HELD = ("batches", "runs")
"""The tables whose rows are in the catalogue itself."""

_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
"""The usual folder of temporary files is often on the home's disk, and full when that is."""

# A catalogue holds no rows to speak of, and older DuckDB clients can read this format.
_STORAGE = "BLOCK_SIZE 16384, STORAGE_VERSION 'v1.2.0'"


def catalogue_path(ledger: Ledger) -> Path:
    """The catalogue's name hashes all that it derives from, so an outdated one is never opened."""
    last = ledger.rows("SELECT text FROM records WHERE path = ?", record_path(n := ledger.newest))
    runs = [(attempt.run_id, attempt.status, attempt.error) for attempt in attempts(ledger)]
    facts = ledger.home, _sql_digest(), last, runs, ledger.edited_code
    digest = hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
    return ledger.home / "catalogues" / f"warehouse_{n}_{digest}.duckdb"


def template_path(home: Path) -> Path:
    """The empty catalogue that the others are copied from."""
    return home / "catalogues" / f"{_sql_digest()}.template"


@cache
def spare_folder() -> Path:
    """For the catalogues of homes that cannot be written to. It lasts as long as the process."""
    folder = TemporaryDirectory(prefix="arenalab-", dir=_MEMORY)
    atexit.register(folder.cleanup)
    return Path(folder.name)


def publish(
    ledger: Ledger, records: Sequence[Record], moves: Mapping[str, Path] | None = None
) -> None:
    """Change a held ledger. Its catalogue is built first, so a full disk never leaves it none.

    With `moves`, which is the usual publish, that is the last catalogue with the change made in it.
    """
    last, edited = catalogue_path(ledger), ledger.edited_code
    with changing(ledger, records, moves or {}) as changed:
        catalogue = catalogue_path(ledger)
        with suppress(OSError):  # if the last is missing or damaged, the new one is built whole
            if moves is not None and edited == ledger.edited_code and own_tables.is_as_built(last):
                with _copy_of(last.read_bytes(), catalogue) as connection:
                    _update(connection, ledger, changed)
        built(ledger, catalogue)
    _link(ledger.home, catalogue)


def relink(ledger: Ledger) -> Path:
    """Lead `warehouse.duckdb` to a held ledger's catalogue, and return that."""
    _link(ledger.home, catalogue := built(ledger, catalogue_path(ledger)))
    return catalogue


def built(ledger: Ledger, path: Path, files: Iterable[str] | None = None, **run: object) -> Path:
    """Copy the template, and point each table's macro at these files, or at all that are published.

    DuckDB looks at every file of a view when it is created, but at none of a macro's whose paths
    depend on an argument. So a damaged file cannot stop this, and more views do not slow it.
    """
    if path.exists():
        return path
    template = template_path(ledger.home)
    if path.parent == template.parent and not template.exists():
        write(template, _empty_catalogue())
    chosen = defaultdict[str, list[str]](list)
    for file in files or ():
        chosen[table_of(file)] += [Path(file).stem] * file.endswith(".parquet")
    empty = template.read_bytes() if template.exists() else _empty_catalogue()
    with _copy_of(empty, path) as connection:
        for table in tables():
            if names := ledger.file_names(table) if files is None else " ".join(chosen[table]):
                _list_files(connection, table, ledger.home / DATA_FOLDER / table, names)
        _list_batches(connection, ledger, run)
        _list_runs(connection, ledger)
    return path


def _update(connection: Connection, ledger: Ledger, changed: Sequence[Batch]) -> None:
    """A fifth of the work of building a year's catalogue, unless the logs' lists change."""
    for table in {table_of(file) for batch in changed for file in batch.files}:
        _list_files(connection, table, ledger.home / DATA_FOLDER / table, ledger.file_names(table))
    runs = {batch.partition for batch in changed}
    for run in [{}] if SHARED in runs else map(dict, runs):  # a shared batch can make any stale
        _list_batches(connection, ledger, run)
    _list_runs(connection, ledger)


def _list_files(connection: Connection, table: str, folder: Path | None, names: str) -> None:
    """Define the macro that gives the table's rows. `names` are as `Ledger.file_names` has them."""
    rows = _no_rows(table)
    if names:
        # No path holds "//". A lambda would be stored in a form that DuckDB 2 deprecates.
        between = quoted(f".parquet//{glob.escape(str(folder))}/")
        paths = f"string_split(replace({quoted(f' {names} ')}, ' ', {between}), separator)[2:-2]"
        rows = f"FROM read_parquet({paths}, hive_partitioning = false)"
    connection.execute(f"CREATE OR REPLACE MACRO _stored_{table}(separator) AS TABLE {rows}")


def _no_rows(table: str) -> str:
    nulls = (f'NULL::{kind} AS "{column}"' for column, kind in tables()[table].types.items())
    return f"SELECT {', '.join(nulls)} WHERE false"


def _list_batches(connection: Connection, ledger: Ledger, run: Mapping[str, object]) -> None:
    """Replace the rows of `batches` that have these values."""
    names, given = list(tables()["batches"].types), [str(value) for value in run.values()]
    wanted = " AND ".join(f"{name} = ?" for name in run) or "true"
    columns = ", ".join(names).replace("stale", "stale OR code IN (SELECT value FROM json_each(?))")
    query = f"SELECT {columns} FROM batches WHERE {wanted}"
    connection.execute(f"DELETE FROM batches WHERE {wanted}", given)
    if rows := ledger.rows(query, json.dumps(ledger.edited_code), *given):
        connection.register("listed", pa.table(list(zip(*rows, strict=True)), names))
        connection.execute("INSERT INTO batches FROM listed")


def _list_runs(connection: Connection, ledger: Ledger) -> None:
    runs = [vars(attempt) | vars(attempt.partition) for attempt in attempts(ledger)]
    connection.register("listed", pa.Table.from_pylist(runs, tables()["runs"].arrow))
    connection.execute("DELETE FROM runs; INSERT INTO runs FROM listed")


@contextmanager
def _copy_of(catalogue: bytes, path: Path) -> Iterator[Connection]:
    """A connection to a copy of a catalogue, which then becomes `path` in one step."""
    with replacing(path) as scratch:
        scratch.write_bytes(catalogue)
        try:
            with _writing(scratch) as connection:
                yield connection
        except duckdb.Error as error:
            code = errno.ENOSPC if os.strerror(errno.ENOSPC) in str(error) else errno.EIO
            raise OSError(code, f"The catalogue {path} cannot be built: {error}") from error
        own_tables.stamp(scratch)


def _link(home: Path, catalogue: Path) -> None:
    if (previous := (home / LINK_NAME).resolve()) != catalogue:
        with replacing(home / LINK_NAME) as scratch:
            scratch.symlink_to(catalogue.relative_to(home))
        if previous.parent == catalogue.parent and previous.exists():
            with suppress(OSError):  # housekeeping tries again before it deletes the catalogue
                own_tables.keep(home, previous)
                own_tables.stamp(previous)  # its grace period starts now


@contextmanager
def _writing(path: Path) -> Iterator[Connection]:
    with scratch_database() as connection:
        # No log, as an unfinished file is thrown away. Compressing doubles the checkpoint.
        options = "RECOVERY_MODE no_wal_writes" + ("" if path.exists() else f", {_STORAGE}")
        name = f"catalogue_{unique_name()}"
        connection.execute(f"ATTACH {quoted(path)} AS {name} ({options}); USE {name}")
        connection.execute("SET force_compression = 'uncompressed'; BEGIN")
        yield connection
        connection.execute(f"COMMIT; CHECKPOINT {name}; USE memory; DETACH {name}")


@cache
def _empty_catalogue() -> bytes:
    with TemporaryDirectory(dir=_MEMORY) as folder:
        with _writing(path := Path(folder, "empty.duckdb")) as connection:
            _declare(connection)
        return path.read_bytes()


def _declare(connection: Connection) -> None:
    """Every table and view, commented and empty."""
    connection.execute(read_sql("macros"))
    for name, table in tables().items():
        columns = table.types.items()
        if name in _HELD:
            connection.execute(f"CREATE TABLE {name} AS {_no_rows(name)}")
            continue
        _list_files(connection, name, None, "")
        typed = ", ".join(f'"{column}"::{kind} AS "{column}"' for column, kind in columns)
        connection.execute(f"CREATE VIEW {name} AS SELECT {typed} FROM _stored_{name}('//')")
    for view in declarations("views"):
        connection.execute(view.sql)
    _comment(connection)


def _comment(connection: Connection) -> None:
    statements = []
    for declared in (*declarations("tables"), *declarations("views")):
        name = declared.name
        kind = "TABLE" if name in _HELD else "VIEW"
        statements.append(f"COMMENT ON {kind} {name} IS {quoted(declared.comment)}")
        comments = column_comments(declared)
        for column, *_ in connection.execute(f"DESCRIBE {name}").fetchall():
            statements.append(f'COMMENT ON COLUMN {name}."{column}" IS {quoted(comments[column])}')
    connection.execute(";".join(statements))


@cache
def _sql_digest() -> str:
    texts = [path.read_bytes() for path in sql_files("**/*")]
    return hashlib.sha256(b"".join(texts)).hexdigest()[:16]

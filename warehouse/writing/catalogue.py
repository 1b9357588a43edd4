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


def publish(ledger: Ledger, records: Sequence[Record], moves: Mapping[str, Path] = {}) -> None:
    """Change a held ledger. Its catalogue is built first, so a full disk never leaves it none."""
    with changing(ledger, records, moves):
        catalogue = built(ledger, catalogue_path(ledger))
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
    try:
        if path.parent == template.parent and not template.exists():
            write(template, _empty_catalogue())
        with replacing(path) as scratch:
            scratch.write_bytes(template.read_bytes() if template.exists() else _empty_catalogue())
            with _writing(scratch) as connection:
                _fill(connection, ledger, files, run)
            own_tables.stamp(scratch)
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        code = errno.ENOSPC if os.strerror(errno.ENOSPC) in str(error) else errno.EIO
        raise OSError(code, f"The catalogue of {ledger.home} cannot be built: {error}") from error
    return path


def _fill(
    connection: Connection, ledger: Ledger, files: Iterable[str] | None, run: Mapping[str, object]
) -> None:
    chosen = defaultdict[str, list[str]](list)
    for file in files or ():
        chosen[table_of(file)] += [Path(file).stem] * file.endswith(".parquet")
    for table in tables():
        if file_names := ledger.file_names(table) if files is None else " ".join(chosen[table]):
            # No path holds "//". A lambda would be stored in a form that DuckDB 2 deprecates.
            start = f"{glob.escape(str(ledger.home / DATA_FOLDER / table))}/"
            joined = f"replace({quoted(f' {file_names} ')}, ' ', {quoted(f'.parquet//{start}')})"
            paths = f"string_split({joined}, separator)[2:-2]"
            _define_rows(
                connection, table, f"FROM read_parquet({paths}, hive_partitioning = false)"
            )
    names = list(tables()["batches"].types)
    columns = ", ".join(names).replace("stale", "stale OR code IN (SELECT value FROM json_each(?))")
    query = f"SELECT {columns} FROM batches WHERE {' AND '.join(f'{n} = ?' for n in run) or 1}"
    rows = ledger.rows(query, json.dumps(ledger.edited_code), *map(str, run.values()))
    runs = [vars(attempt) | vars(attempt.partition) for attempt in attempts(ledger)]
    for table, listed in (
        ("batches", pa.table(list(zip(*rows, strict=True)), names) if rows else None),
        ("runs", pa.Table.from_pylist(runs, tables()["runs"].arrow)),
    ):
        if listed:
            connection.register("listed", listed)
            connection.execute(f"INSERT INTO {table} FROM listed")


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
        nulls = ", ".join(f'NULL::{kind} AS "{column}"' for column, kind in columns)
        if name in _HELD:
            connection.execute(f"CREATE TABLE {name} AS SELECT {nulls} WHERE false")
            continue
        _define_rows(connection, name, f"SELECT {nulls} WHERE false")
        typed = ", ".join(f'"{column}"::{kind} AS "{column}"' for column, kind in columns)
        connection.execute(f"CREATE VIEW {name} AS SELECT {typed} FROM _stored_{name}('//')")
    for view in declarations("views"):
        connection.execute(view.sql)
    _comment(connection)


def _define_rows(connection: Connection, table: str, rows: str) -> None:
    connection.execute(f"CREATE OR REPLACE MACRO _stored_{table}(separator) AS TABLE {rows}")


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

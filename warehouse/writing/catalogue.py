"""The DuckDB file that SQL users open: commented views over the published Parquet files.

A process that holds a DuckDB file open blocks every writer, so a catalogue is never changed.
Each state of the manifest gets a new one, and the link `warehouse.duckdb` moves to it.
"""

import glob
import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from arenalab._files import replacing
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.custody import write_manifest
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.manifest_file import WEEKS_FOLDER, stored
from arenalab.warehouse.ledger.run_log import log_state
from arenalab.warehouse.tables.queries import borrowed_database, quoted, read_sql, sql_files
from arenalab.warehouse.tables.schema import column_comments, declarations, tables
from arenalab.warehouse.writing.catalogue_rows import (
    batch_rows,
    file_stems,
    published_stems,
    run_rows,
)

LINK_NAME = "warehouse.duckdb"

_HELD = ("batches", "runs")
"""The tables whose rows are in the catalogue itself."""

# A catalogue holds no rows to speak of, and older DuckDB clients can read this format.
_STORAGE = "BLOCK_SIZE 16384, STORAGE_VERSION 'v1.2.0'"


def catalogue_path(home: Path, manifest: Ledger) -> Path:
    """The catalogue's name hashes all that it derives from, so an outdated one is never opened."""
    facts = [os.fsencode(home), _sql_digest().encode(), stored(manifest).text, log_state(home)]
    digest = hashlib.sha256(b"\n".join(facts)).hexdigest()[:16]
    return home / "catalogues" / f"warehouse_{digest}.duckdb"


def template_path(home: Path) -> Path:
    """The empty catalogue that the others are copied from."""
    return home / "catalogues" / f"{_sql_digest()}.template"


def is_linked(home: Path, catalogue: Path) -> bool:
    """Whether `warehouse.duckdb` leads to this catalogue."""
    return catalogue.exists() and (home / LINK_NAME).resolve() == catalogue


def publish_manifest(home: Path, manifest: Ledger, *, write: bool = True) -> Path:
    """Write the manifest, and link to its catalogue. The caller holds the home's lock.

    The catalogue is built first, so a full disk never leaves a manifest without one.
    """
    catalogue, link = catalogue_path(home, manifest), home / LINK_NAME
    if not catalogue.exists():
        with replacing(catalogue.with_suffix(".files")) as scratch:  # for `housekeeping`
            _, weeks, rest = stored(manifest)
            listed = [*(f"{WEEKS_FOLDER}/{name}" for name in weeks), *rest.files]
            scratch.write_text("\n".join(listed), encoding="utf-8")
        with replacing(catalogue) as scratch:
            try:
                build(scratch, home, manifest)
            except (
                duckdb.IOException,
                duckdb.TransactionException,
                duckdb.FatalException,
            ) as error:
                raise OSError(f"The catalogue of {home} cannot be built: {error}") from error
    if write:
        write_manifest(home, manifest)
    if (previous := link.resolve()) != catalogue:
        with replacing(link) as scratch:
            scratch.symlink_to(catalogue.relative_to(home))
        if previous.parent == catalogue.parent and previous.exists():
            previous.touch()  # its grace period starts now
    return catalogue


def build(path: Path, home: Path, manifest: Ledger, files: Sequence[str] | None = None) -> None:
    """Copy the template, and point each table's macro at these files, or at all that are published.

    DuckDB looks at every file of a view when it is created, but at none of a macro's whose paths
    depend on an argument. So a damaged file cannot stop this, and more views do not slow it.
    """
    template = template_path(home)
    if path.parent == template.parent and not template.exists():
        with replacing(template) as scratch:
            scratch.write_bytes(_empty_catalogue())
    path.write_bytes(template.read_bytes() if template.exists() else _empty_catalogue())
    stems = published_stems(manifest) if files is None else file_stems(files)
    with _writing(path) as connection:
        for table, listed in stems.items():
            # No path holds "//". A lambda would be stored in a form that DuckDB 2 deprecates.
            start = f"{glob.escape(str(home / DATA_FOLDER / table))}/"
            joined = f"replace({quoted(f' {listed} ')}, ' ', {quoted(f'.parquet//{start}')})"
            paths = f"string_split({joined}, separator)[2:-2]"
            _define_rows(
                connection, table, f"FROM read_parquet({paths}, hive_partitioning = false)"
            )
        for name, rows in zip(_HELD, (batch_rows(manifest), run_rows(home)), strict=True):
            connection.register("listed", rows)
            connection.execute(f"INSERT INTO {name} FROM listed")


@contextmanager
def _writing(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    with borrowed_database() as connection:
        # No log, as an unfinished file is thrown away. Compressing doubles the checkpoint.
        options = "RECOVERY_MODE no_wal_writes" + ("" if path.exists() else f", {_STORAGE}")
        connection.execute(f"ATTACH {quoted(path)} AS catalogue ({options}); USE catalogue")
        connection.execute("SET force_compression = 'uncompressed'; BEGIN")
        yield connection
        connection.execute("COMMIT; CHECKPOINT catalogue; USE memory; DETACH catalogue")


@cache
def _empty_catalogue() -> bytes:
    with TemporaryDirectory() as folder:
        with _writing(path := Path(folder, "empty.duckdb")) as connection:
            _declare(connection)
        return path.read_bytes()


def _declare(connection: duckdb.DuckDBPyConnection) -> None:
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


def _define_rows(connection: duckdb.DuckDBPyConnection, table: str, rows: str) -> None:
    connection.execute(f"CREATE OR REPLACE MACRO _stored_{table}(separator) AS TABLE {rows}")


def _comment(connection: duckdb.DuckDBPyConnection) -> None:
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

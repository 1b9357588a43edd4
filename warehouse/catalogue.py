"""The DuckDB file that SQL users open: commented views over the published Parquet files.

A process that holds a DuckDB file open blocks every writer, so a catalogue is never changed.
Each state of the manifest gets a new one, and the link `warehouse.duckdb` moves to it.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import duckdb
import pyarrow as pa

from warehouse.files import replacing
from warehouse.manifest import Manifest
from warehouse.queries import SQL_FOLDER, parquet_files, quoted, read_sql, scan
from warehouse.schema import Table, declarations, tables

LINK_NAME = "warehouse.duckdb"

# A catalogue holds no rows to speak of, and older DuckDB clients can read this format.
_STORAGE = "BLOCK_SIZE 16384, STORAGE_VERSION 'v1.2.0'"


def catalogue_path(home: Path, manifest: Manifest) -> Path:
    """The catalogue's name hashes all that it derives from, so a stale one is never taken."""
    facts = "\n".join([str(home), _sql_digest(), manifest.model_dump_json()])
    digest = hashlib.sha256(facts.encode()).hexdigest()[:16]
    return home / "catalogues" / f"warehouse_{digest}.duckdb"


def is_linked(home: Path, catalogue: Path) -> bool:
    """Whether `warehouse.duckdb` leads to this catalogue."""
    return catalogue.exists() and (home / LINK_NAME).resolve() == catalogue


def show(home: Path, manifest: Manifest, *, store: bool = False) -> Path:
    """Link to the manifest's catalogue, and `store` the manifest. The caller holds the lock.

    The catalogue is built first, so a full disk never leaves a manifest that cannot be shown.
    """
    catalogue, link = catalogue_path(home, manifest), home / LINK_NAME
    if not catalogue.exists():
        files = sorted({file for batch in manifest.batches for file in batch.files})
        with replacing(catalogue.with_suffix(".files")) as scratch:  # for `housekeeping`
            scratch.write_text("\n".join(files), encoding="utf-8")
        with replacing(catalogue) as scratch:
            try:
                _build(scratch, home, manifest, files)
            except (
                duckdb.IOException,
                duckdb.TransactionException,
                duckdb.FatalException,
            ) as error:
                raise OSError(f"The catalogue of {home} cannot be built: {error}") from error
    if store:
        manifest.write(home)
    if (previous := link.resolve()) != catalogue:
        with replacing(link) as scratch:
            scratch.symlink_to(catalogue.relative_to(home))
        if previous.parent == catalogue.parent and previous.exists():
            previous.touch()  # its grace period starts now
    return catalogue


def _build(path: Path, home: Path, manifest: Manifest, files: Sequence[str]) -> None:
    paths = [f"{home}/{file}" for file in files]
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH {quoted(path)} AS catalogue ({_STORAGE}); USE catalogue; BEGIN")
        connection.execute(read_sql("macros"))
        for table in tables().values():
            if table.name == "batches":
                _store_batches(connection, manifest)
            else:
                rows = _typed_rows(table, parquet_files(paths, table.name))
                connection.execute(f"CREATE VIEW {table.name} AS {rows}")
        for view in declarations("views"):
            connection.execute(view.sql)
        _comment(connection)
        connection.execute("COMMIT; USE memory; DETACH catalogue")


def _typed_rows(table: Table, files: Sequence[str]) -> str:
    if not files:
        nulls = ", ".join(f'NULL::{kind} AS "{name}"' for name, kind in table.types.items())
        return f"SELECT {nulls} WHERE false"
    columns = ", ".join(f'"{name}"::{kind} AS "{name}"' for name, kind in table.types.items())
    return f"SELECT {columns} FROM {scan(files)}"


def _store_batches(connection: duckdb.DuckDBPyConnection, manifest: Manifest) -> None:
    rows = [dict(batch) | dict(batch.partition) for batch in manifest.batches]
    connection.register("listed", pa.Table.from_pylist(rows, tables()["batches"].arrow))
    connection.execute("CREATE TABLE batches AS FROM listed")


def _comment(connection: duckdb.DuckDBPyConnection) -> None:
    inherited: dict[str, str] = {}
    statements = []
    for declared in (*declarations("tables"), *declarations("views")):
        name = declared.name
        kind = "TABLE" if name == "batches" else "VIEW"
        statements.append(f"COMMENT ON {kind} {name} IS {quoted(declared.comment)}")
        inherited = {**declared.column_comments, **inherited}
        for column, *_ in connection.execute(f"DESCRIBE {name}").fetchall():
            comment = declared.column_comments.get(column) or inherited[column]
            statements.append(f'COMMENT ON COLUMN {name}."{column}" IS {quoted(comment)}')
    connection.execute(";".join(statements))


@cache
def _sql_digest() -> str:
    texts = [path.read_bytes() for path in sorted(SQL_FOLDER.rglob("*.sql"))]
    return hashlib.sha256(b"".join(texts)).hexdigest()

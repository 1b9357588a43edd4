"""Reading the SQL files, and fetching what a query returns."""

import glob
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import duckdb
import pyarrow as pa

SQL_FOLDERS = (
    Path(__file__).parents[1] / "sql",
    *sorted((Path(__file__).parents[2] / "analysis").glob("**/sql")),
)
"""The warehouse's own, then those that declare what is stored about each game."""

Connection = duckdb.DuckDBPyConnection
Parameters = Sequence[object] | Mapping[str, object] | None

_idle_instances: dict[int, list[Connection]] = defaultdict(list)
"""By process, as a forked one has none of its parent's threads."""


def sql_files(pattern: str) -> list[Path]:
    """The files that match `<pattern>.sql` in any of the `SQL_FOLDERS`, in their order."""
    return [path for folder in SQL_FOLDERS for path in sorted(folder.glob(f"{pattern}.sql"))]


def read_sql(name: str) -> str:
    """The text of the one file `sql/<name>.sql`."""
    (path,) = sql_files(name)
    return path.read_text(encoding="utf-8")


def quoted(text: object) -> str:
    """An SQL string literal, for the statements that cannot take parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def parquet_files(paths: Iterable[Path | str], table: str) -> list[str]:
    """Those of the paths that hold the table's rows, each once."""
    folder = f"/{table}"
    return sorted(
        {
            p
            for p in map(str, paths)
            if p.rpartition("/")[0].endswith(folder) and p.endswith(".parquet")
        }
    )


def scan(files: Sequence[str], options: str = "") -> str:
    """The SQL that reads these Parquet files as they are."""
    listed = ", ".join(
        quoted(glob.escape(file)) for file in files
    )  # DuckDB reads paths as patterns
    return f"read_parquet([{listed}], hive_partitioning = false{options})"


def scratch_database() -> Connection:
    """An empty database in memory, which never spills into the working directory."""
    connection = duckdb.connect(config={"temp_directory": ""})
    connection.execute("SET enable_progress_bar = false")
    return connection


@contextmanager
def borrowed_database() -> Iterator[Connection]:
    """The same for one block, in the DuckDB of an earlier block, as starting one takes 20 ms."""
    idle = _idle_instances[os.getpid()]
    try:
        instance = idle.pop()
    except IndexError:
        instance = scratch_database()
        instance.execute("SET enable_external_file_cache = false")  # it would outlast the block
    try:
        with instance.cursor() as connection:
            connection.execute("SET enable_progress_bar = false")
            connection.execute("ATTACH ':memory:' AS scratch; USE scratch")
            yield connection
        instance.execute("DETACH scratch")
    except BaseException:
        instance.close()
        raise
    idle.append(instance)


def fetch(connection: Connection, query: str, given: Parameters = None) -> pa.Table:
    """A query's result as an Arrow table."""
    return connection.sql(query, params=given).to_arrow_table()


def fetch_rows(
    connection: Connection, query: str, given: Parameters = None
) -> list[dict[str, Any]]:
    """A small result, as a dictionary a row."""
    return list(fetch(connection, query, given).to_pylist())


def fetch_chunks(connection: Connection, query: str, rows: int) -> Iterator[pa.RecordBatch]:
    """A large result, at most `rows` at a time."""
    yield from cast(pa.RecordBatchReader, connection.sql(query).to_arrow_reader(rows))

"""Reading the SQL files, and fetching what a query returns."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

SQL_FOLDERS = (
    Path(__file__).parents[1] / "sql",
    *sorted((Path(__file__).parents[2] / "analysis").glob("**/sql")),
)
"""The warehouse's own, then those that declare what is stored about each game."""

Connection = duckdb.DuckDBPyConnection
Parameters = Sequence[object] | Mapping[str, object] | None

_instances: dict[int, Connection] = {}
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
    return sorted({str(path) for path in paths if Path(path).match(f"{table}/*.parquet")})


def scan(files: Iterable[Path | str]) -> str:
    """The SQL that reads these Parquet files as they are. DuckDB takes each path as a pattern."""
    listed = ", ".join(quoted(glob.escape(str(file))) for file in files)
    return f"read_parquet([{listed}], hive_partitioning = false)"


@contextmanager
def scratch_database(**views: Iterable[Path | str]) -> Iterator[Connection]:
    """A connection in memory, with a view of each of these lists of Parquet files.

    All share one DuckDB, as starting one takes 20 ms. So create only temporary objects in it.
    """
    if (process := os.getpid()) not in _instances:
        _instances[process] = duckdb.connect(config={"temp_directory": ""})
        _instances[process].execute("SET enable_external_file_cache = false")
    try:
        with _instances[process].cursor() as connection:
            connection.execute("SET enable_progress_bar = false")
            for name, files in views.items():
                connection.execute(f"CREATE TEMP VIEW {name} AS FROM {scan(files)}")
            yield connection
    except BaseException:
        _instances.pop(process, None)  # a full disk can leave it unusable
        raise


def fetch(connection: Connection, query: str, given: Parameters = None) -> pa.Table:
    """A query's result as an Arrow table."""
    return connection.sql(query, params=given).to_arrow_table()


def fetch_rows(
    connection: Connection, query: str, given: Parameters = None
) -> list[dict[str, Any]]:
    """A small result, as a dictionary a row."""
    return list(fetch(connection, query, given).to_pylist())

"""The tables and views, as the files in `sql/` declare them.

A file starts with the comment on its table or view. A comment at the end of a line belongs to
that line's column, and a column with none takes the comment of its earliest namesake.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter

import duckdb
import pyarrow as pa

from arenalab.warehouse.queries import SQL_FOLDER, fetch

_COLUMN_COMMENT = {
    "tables": re.compile(r"^ +(\w+) .*  -- (.+)$", re.MULTILINE),
    "views": re.compile(r"(\w+),?  -- (.+)$", re.MULTILINE),
}
# The tables whose column comments are the ones to inherit.
_LEADING = ("episodes", "batches", "nethack_results")


@dataclass(frozen=True)
class Declaration:
    """One file of `sql/tables` or `sql/views`."""

    name: str
    sql: str
    comment: str
    column_comments: Mapping[str, str]


@dataclass(frozen=True)
class Table:
    """The shape of a stored table."""

    name: str
    types: Mapping[str, str]
    """Each column's SQL type, in order."""
    required: tuple[str, ...]
    key: tuple[str, ...]
    arrow: pa.Schema


@cache
def declarations(kind: str) -> tuple[Declaration, ...]:
    """The `tables` or the `views`, each after those that it reads."""
    texts = {
        path.stem: path.read_text("utf-8") for path in sorted(SQL_FOLDER.glob(f"{kind}/*.sql"))
    }
    reads = {
        name: [other for other in re.findall(r"(?:FROM|JOIN) (\w+)", sql) if other in texts]
        for name, sql in texts.items()
    }
    leading = [name for name in _LEADING if name in texts]
    return tuple(
        Declaration(
            name,
            texts[name],
            comment=" ".join(re.findall(r"^-- (.+)$", texts[name], re.MULTILINE)),
            column_comments=dict(_COLUMN_COMMENT[kind].findall(texts[name])),
        )
        for name in dict.fromkeys([*leading, *TopologicalSorter(reads).static_order()])
    )


@cache
def tables() -> Mapping[str, Table]:
    """Every stored table by name."""
    found = {}
    with duckdb.connect() as connection:
        for declared in declarations("tables"):
            name = declared.name
            connection.execute(declared.sql)
            columns = connection.execute(f"DESCRIBE {name}").fetchall()
            found[name] = Table(
                name,
                types={column: sql_type for column, sql_type, *_ in columns},
                required=tuple(column for column, _, null, *_ in columns if null == "NO"),
                key=tuple(column for column, _, _, key, *_ in columns if key == "PRI"),
                arrow=fetch(connection, f"FROM {name}").schema,
            )
    return found

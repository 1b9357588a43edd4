"""The tables and views, as the files in the `sql` folders declare them.

A file starts with the comment on its table or view. A comment at the end of a line belongs to
that line's column, and a column with none takes that of a column with its name: in what its view
reads, or else in `episodes`, in its own folder, or anywhere.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import duckdb
import pyarrow as pa

from arenalab.warehouse.tables.queries import fetch, sql_files

CHECK = re.compile(r" CHECK \((\w+) (.+?)\)(?=,?(?:  --|$))", re.MULTILINE)
_EXPIRES = "Old rows go with keep_step_days."
_COLUMN_COMMENT = {
    "tables": re.compile(r"^ +(\w+) .*  -- (.+)$", re.MULTILINE),
    "views": re.compile(r"(\w+),?  -- (.+)$", re.MULTILINE),
}


@dataclass(frozen=True)
class Declaration:
    """One file of `sql/tables` or `sql/views`."""

    name: str
    sql: str
    folder: Path
    reads: tuple[str, ...]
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
    checks: Mapping[str, str]
    """By column, the condition in its CHECK constraint."""


@cache
def declarations(kind: str) -> tuple[Declaration, ...]:
    """The `tables` or the `views`, each after those that it reads."""
    found = {}
    for path in sql_files(f"{kind}/*"):
        sql = path.read_text("utf-8")
        found[path.stem] = Declaration(
            path.stem,
            sql,
            folder=path.parents[1],
            reads=tuple(re.findall(r"(?:FROM|JOIN) (\w+)", sql)),
            comment=" ".join(re.findall(r"^-- (.+)$", sql, re.MULTILINE)),
            column_comments=dict(_COLUMN_COMMENT[kind].findall(sql)),
        )
    order = TopologicalSorter({name: own.reads for name, own in found.items()}).static_order()
    return tuple(found[name] for name in order if name in found)


@cache
def expiring_tables() -> frozenset[str]:
    """The tables whose old rows go with `keep_step_days`, as their comments say."""
    return frozenset(t.name for t in declarations("tables") if _EXPIRES in t.comment)


def tables_read(sql: str) -> set[str]:
    """The stored tables that a statement names, or reaches through the views that it names."""
    names = set(re.findall(r"\w+", sql.lower()))
    for view in reversed(declarations("views")):
        if view.name in names:
            names.update(view.reads)
    return names & {table.name for table in declarations("tables")}


def column_comments(declared: Declaration) -> Mapping[str, str]:
    """By name, the comment that a column of this table or view has or inherits."""
    nearest_first = sorted(
        (*declarations("tables"), *declarations("views")),
        key=lambda other: (
            other != declared,
            other.name not in declared.reads,
            other.name != "episodes",
            other.folder != declared.folder,
        ),
    )
    return {
        column: comment
        for other in reversed(nearest_first)
        for column, comment in other.column_comments.items()
    }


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
                checks=dict(CHECK.findall(declared.sql)),
            )
    return found

"""The tables, views and macros, from their SQL files."""

import re
from collections.abc import Iterator

import duckdb

from arenalab.warehouse.tables.queries import read_sql
from arenalab.warehouse.tables.schema import CHECK, column_comments, declarations, tables
from tools.reference.markdown import table

_MACRO = re.compile(r"((?:^-- .*\n)+)CREATE MACRO (.*?\)) AS", re.MULTILINE)


def page() -> Iterator[str]:
    """Every table and view with its columns."""
    yield "# Tables and views"
    yield "[Queries](../queries.md) explains how to read them."
    with duckdb.connect() as connection:
        connection.execute(read_sql("macros"))
        for declared in (*declarations("tables"), *declarations("views")):
            connection.execute(CHECK.sub("", declared.sql))
        for kind in ("tables", "views"):
            yield f"## {kind.capitalize()}"
            for declared in sorted(declarations(kind), key=lambda one: one.name):
                yield f"### {declared.name}"
                key = ", ".join(tables()[declared.name].key) if kind == "tables" else ""
                yield declared.comment + f" Unique key: {key}." * bool(key)
                meanings = column_comments(declared)
                columns = connection.execute(f"DESCRIBE {declared.name}").fetchall()
                rows = ((f"`{name}`", sql, meanings.get(name, "")) for name, sql, *_ in columns)
                yield table(("Column", "Type", "Meaning"), rows)
    yield "## Macros"
    macros = _MACRO.findall(read_sql("macros"))
    yield table(("Macro", "Gives"), ((f"`{use}`", text.replace("-- ", "")) for text, use in macros))

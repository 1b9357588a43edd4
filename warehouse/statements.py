"""Running the SQL that a user typed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import duckdb

from arenalab.sims.errors import InputError
from arenalab.warehouse.store import Warehouse

_SILENT = (duckdb.StatementType.CREATE, duckdb.StatementType.SET)


@dataclass(frozen=True)
class Answer:
    """One statement's result. Read its rows before asking for the next answer."""

    columns: list[str]
    json_columns: list[str]
    rows: Iterator[tuple[Any, ...]]


def answers(store: Warehouse, statements: str) -> Iterator[Answer]:
    """The result of each statement that has one. A mistake raises `InputError`."""
    with store.connect() as connection, _as_input_error():
        for statement in connection.extract_statements(statements):
            described = connection.execute(statement).description or []
            if statement.type not in _SILENT:
                columns = _distinct([name for name, *_ in described])
                kinds = zip(columns, described, strict=True)
                nested = [name for name, column in kinds if str(column[1]) == "JSON"]
                yield Answer(columns, nested, _rows(connection))


def _rows(connection: duckdb.DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    with _as_input_error():
        while rows := connection.fetchmany(10_000):
            yield from rows


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise InputError(str(error)) from None


def _distinct(names: list[str]) -> list[str]:
    """A join can repeat a name, and a JSON object would keep only one of its values."""
    return [
        f"{name}_{repeats}" if (repeats := names[:place].count(name)) else name
        for place, name in enumerate(names)
    ]

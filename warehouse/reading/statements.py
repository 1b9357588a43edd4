"""Running the SQL that a user typed."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import duckdb

from arenalab._errors import InputError
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.reading.read_check import ReadCheck
from arenalab.warehouse.reading.write_guard import checked_outputs, lock_settings, removed_on_damage
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.writing import own_tables

T = TypeVar("T")

_SILENT = (duckdb.StatementType.CREATE, duckdb.StatementType.SET)


@dataclass(frozen=True)
class Answer:
    """One statement's result. Read its rows before asking for the next answer."""

    columns: list[str]
    json_columns: list[str]
    rows: Iterator[tuple[Any, ...]]


class Session:
    """One connection, so that temporary views and settings last from statement to statement."""

    def __init__(self, store: Warehouse) -> None:
        self._home, self._connection = store.home, store.connect()
        self._reads = ReadCheck(store.ledger(), self._connection)
        lock_settings(self._connection)
        self._thread = ThreadPoolExecutor(1)

    def close(self) -> None:
        """Release the connection."""
        self._thread.shutdown()
        self._reads.log.close()
        self._connection.close()

    def answers(self, statements: str) -> Iterator[Answer]:
        """The result of each statement that has one. A mistake raises `InputError`."""
        connection = self._connection
        for statement in self._call(partial(connection.extract_statements, statements)):
            self._reads.restart()
            outputs = self._call(partial(checked_outputs, self._home, connection, statement.query))
            with removed_on_damage(outputs):
                described = self._call(partial(connection.execute, statement)).description or []
            if statement.type not in _SILENT:
                columns = _distinct([name for name, *_ in described])
                kinds = zip(columns, described, strict=True)
                nested = [name for name, column in kinds if str(column[1]) == "JSON"]
                yield Answer(columns, nested, self._rows())

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        while rows := self._call(partial(self._connection.fetchmany, 10_000)):
            yield from rows

    def _call(self, work: Callable[[], T]) -> T:
        """DuckDB works in another thread, which leaves this one free to hear Ctrl-C."""
        future = self._thread.submit(work)
        try:
            while not wait([future], 0.1).done:  # the signal may have woken one of its threads
                pass
            self._reads.verify()  # before any row is shown, and as the cause of any error
            return future.result()
        except KeyboardInterrupt:
            while not wait([future], 0.05).done:
                self._connection.interrupt()
            raise
        except duckdb.Error as error:
            names_a_file = str(self._home / DATA_FOLDER) in str(error)
            hint = "\n`arenalab doctor` checks the warehouse's files." * names_a_file
            hint += own_tables.hint(self._home) * isinstance(error, duckdb.CatalogException)
            raise InputError(f"{error}{hint}") from None


def _distinct(names: list[str]) -> list[str]:
    """A join can repeat a name, and a JSON object would keep only one of its values."""
    return [
        f"{name}_{repeats}" if (repeats := names[:place].count(name)) else name
        for place, name in enumerate(names)
    ]

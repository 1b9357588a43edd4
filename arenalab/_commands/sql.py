"""Query the warehouse, read-only. Without a query, open a prompt.

examples:
  arenalab sql "SHOW TABLES"
  arenalab sql "FROM nethack_results WHERE monster = 'all'" --format csv
  arenalab sql < report.sql
"""

import argparse
import sys
from contextlib import suppress
from itertools import chain

from arenalab._commands.formats import write_csv, write_json, write_table
from sims.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("query", nargs="?", metavar="QUERY")
    parser.add_argument("--format", choices=["table", "csv", "json"], default="table")


def execute(given: argparse.Namespace) -> int:
    """Take statements from the argument, from a pipe, or from the keyboard."""
    if given.query is None and sys.stdin.isatty():
        _prompt(given.format)
    else:
        _answer(sys.stdin.read() if given.query is None else given.query, given.format)
    return 0


def _answer(statements: str, form: str) -> None:
    import duckdb

    from warehouse.store import Warehouse

    with Warehouse().connect() as connection:
        try:
            for statement in connection.extract_statements(statements):
                result = connection.execute(statement)
                if statement.type in (duckdb.StatementType.CREATE, duckdb.StatementType.SET):
                    continue
                described = result.description or []
                columns = _distinct([name for name, *_ in described])
                rows = chain.from_iterable(iter(lambda r=result: r.fetchmany(10_000), []))  # type: ignore[misc]
                if form == "json":
                    kinds = zip(columns, described, strict=True)
                    write_json(columns, rows, [name for name, c in kinds if str(c[1]) == "JSON"])
                else:
                    (write_csv if form == "csv" else write_table)(columns, rows)
        except duckdb.Error as error:
            raise InputError(str(error)) from None


def _distinct(names: list[str]) -> list[str]:
    """A join can repeat a name, and a JSON object would keep only one of its values."""
    return [
        f"{name}_{repeats}" if (repeats := names[:place].count(name)) else name
        for place, name in enumerate(names)
    ]


def _prompt(form: str) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  # gives input() its history and editing

    print('End a query with ";". Try SHOW TABLES; Ctrl-D leaves.', file=sys.stderr)
    typed = ""
    while True:
        try:
            typed += input("     ...> " if typed else "arenalab> ") + "\n"
            if typed.strip().rstrip(";") in ("exit", "quit", ".quit"):
                return
            if typed.strip() and not typed.rstrip().endswith(";"):
                continue
            _answer(typed, form)
        except InputError as error:
            print(error, file=sys.stderr)
        except KeyboardInterrupt:
            print()
        except EOFError:
            print()
            return
        typed = ""

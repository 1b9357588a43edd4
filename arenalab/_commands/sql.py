"""Query the warehouse, read-only. Without a query, open a prompt.

examples:
  arenalab sql "SHOW TABLES"
  arenalab sql "FROM nethack_results WHERE monster = 'all'" --format csv
  arenalab sql < report.sql
"""

import argparse
import sys
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from arenalab._commands.formats import write_csv, write_json, write_table
from arenalab._errors import InputError

if TYPE_CHECKING:
    from arenalab.warehouse.reading.statements import Session


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("query", nargs="?", metavar="QUERY")
    parser.add_argument("--format", choices=["table", "csv", "json"], default="table")


def execute(given: argparse.Namespace) -> int:
    """Take statements from the argument, from a pipe, or from the keyboard."""
    from arenalab.warehouse.reading.statements import Session
    from arenalab.warehouse.store import Warehouse

    typed = given.query is None and sys.stdin.isatty()
    statements = sys.stdin.read() if given.query is None and not typed else given.query
    with closing(Session(Warehouse())) as session:
        if typed:
            _prompt(session, given.format)
        else:
            _answer(session, statements, given.format)
    return 0


def _answer(session: "Session", statements: str, form: str) -> None:
    for answer in session.answers(statements):
        if form == "json":
            write_json(answer.columns, answer.rows, answer.json_columns)
        else:
            (write_csv if form == "csv" else write_table)(answer.columns, answer.rows)


def _prompt(session: "Session", form: str) -> None:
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
            _answer(session, typed, form)
        except InputError as error:
            print(error, file=sys.stderr)
        except KeyboardInterrupt:
            print()
        except EOFError:
            print()
            return
        typed = ""

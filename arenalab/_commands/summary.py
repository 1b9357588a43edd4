"""The tables that end a run."""

from arenalab._commands.formats import write_table
from arenalab.analysis.report.location import report_path
from arenalab.warehouse.manifest import Partition
from arenalab.warehouse.queries import read_sql
from arenalab.warehouse.store import Warehouse

_TITLES = {
    "nethack_results": "all monsters, with 95% intervals; expert is a script",
    "battlegrounds_turn_results": "means over six turns, with 95% intervals by game",
    "battlegrounds_lobby_results": "4.5 is par, with 95% intervals",
}


def print_summary(store: Warehouse, partition: Partition, only: str | None) -> None:
    """Print the run's results, and where to find the rest."""
    with store.connect() as connection:
        for table, note in _TITLES.items():
            result = connection.execute(read_sql(f"summaries/{table}"), dict(partition))
            columns, rows = [column[0] for column in result.description or ()], result.fetchall()
            if rows and table.startswith(only or ""):
                print(f"\n{table} ({note})")
                write_table(columns, rows)
    print(f"\nWarehouse: {store.path}")
    print("Query it with `arenalab sql`, or with `duckdb -readonly` and that path.")
    print(f"Report: {report_path(store.home, partition.profile)}")

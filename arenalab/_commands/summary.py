"""The tables that end a run."""

from arenalab._commands.formats import write_table
from arenalab.analysis.report.location import report_path
from arenalab.analysis.summaries import NOTES, summary_table
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse


def print_summary(store: Warehouse, partition: Partition, only: str | None) -> None:
    """Print the run's results, and where to find the rest."""
    for table, note in NOTES.items():
        shown = table.startswith((only or "", "offline"))
        if shown and (summary := summary_table(store, partition, table)):
            print(f"\n{table} ({note})")
            write_table(*summary)
    print(f"\nWarehouse: {store.path}")
    print("Query it with `arenalab sql`, or with `duckdb -readonly` and that path.")
    print(f"Report: {report_path(store.home, partition.profile)}")

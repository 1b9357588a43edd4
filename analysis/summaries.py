"""A run's results in brief, as `arenalab run` prints them and the Dagster UI shows them."""

from typing import Any

from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.queries import read_sql
from arenalab.warehouse.tables.schema import tables_read

NOTES = {
    "nethack_results": "all monsters, with 95% intervals; expert is a script",
    "nethack_dungeon_results": "a failure is a death or a timeout; with 95% intervals",
    "offline_results": "each learner beside all its data, and beside the best policy in it",
    "battlegrounds_turn_results": "means over six turns, with 95% intervals by game",
    "battlegrounds_lobby_results": "4.5 is par, with 95% intervals",
    "battlegrounds_balance_summary": "paired lobbies; cards are in battlegrounds_balance_effects",
}
"""By each table that has a summary in `sql/summaries`, how to read it."""


def summary_table(
    store: Warehouse, partition: Partition, table: str
) -> tuple[list[str], list[tuple[Any, ...]]] | None:
    """The columns and rows of the summary, if the table has one and the run has rows in it."""
    if table not in NOTES:
        return None
    query = read_sql(f"summaries/{table}")
    with store.connect_to_run(partition, tables_read(query)) as connection:
        result = connection.execute(query, dict(partition))
        columns, rows = [column[0] for column in result.description or ()], result.fetchall()
    return (columns, rows) if rows else None

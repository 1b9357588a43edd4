"""Result tables, computed from what is published by the queries in `sql/results`."""

from arenalab.warehouse.queries import fetch, read_sql
from arenalab.warehouse.staging import Part
from arenalab.warehouse.store import Warehouse


def derive(store: Warehouse, part: Part, table: str) -> None:
    """Stage the table's rows of the part's partition."""
    with store.connect() as connection:
        connection.execute("SET threads = 1")  # a sum of floats depends on its order
        rows = fetch(connection, read_sql(f"results/{table}"), dict(part.partition))
    part.write_rows(table, rows)

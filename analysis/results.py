"""Result tables, computed from what is published by the queries in `sql/results`."""

import pyarrow as pa

from arenalab.analysis.evaluated import evaluated
from arenalab.analysis.offline_results import offline_results
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.queries import Parameters, fetch, read_sql
from arenalab.warehouse.tables.schema import tables_read
from arenalab.warehouse.writing.staging import Part


def derive(store: Warehouse, part: Part, table: str) -> None:
    """Stage the table's rows of the part's partition, from that run's rows alone."""
    query = read_sql(f"results/{table}")
    with store.connect_to_run(part.partition, tables_read(query)) as connection:
        connection.execute("SET threads = 1")  # a sum of floats depends on its order
        rows = fetch(connection, query, dict(part.partition))
    _stage(part, table, rows)


def score_models(store: Warehouse, part: Part, game: str) -> None:
    """Stage one game's rows of `model_scores` and `offline_results`."""
    _derive_from_steps(store, part, game, "model_scores", dict(part.partition) | {"game": game})
    with evaluated(store, part.partition, game) as connection:
        if rows := list(offline_results(connection, game)):
            part.write_rows("offline_results", rows)


def count_actions(store: Warehouse, part: Part) -> None:
    """Stage the rows of `nethack_action_shares`."""
    _derive_from_steps(store, part, "nethack", "nethack_action_shares", None)


def judge_nethack_paper(store: Warehouse, part: Part) -> None:
    """Stage the NetHack paper's rows of `paper_claims`."""
    from arenalab.analysis.nethack.arena import Arena  # pandas and SciPy would slow every code load
    from arenalab.analysis.nethack.claims import NETHACK

    results = ["nethack_results", "nethack_action_shares"]
    with evaluated(store, part.partition, "nethack", also=results) as connection:
        part.write_rows("paper_claims", NETHACK.judge(Arena(connection, part.partition)))


def judge_battlegrounds_paper(store: Warehouse, part: Part) -> None:
    """Stage the Battlegrounds paper's rows of `paper_claims`."""
    from arenalab.analysis.battlegrounds.claims import BATTLEGROUNDS, compared_games

    with store.connect_to_run(part.partition, ["battlegrounds_turn_results"]) as connection:
        games = compared_games(connection, part.partition)
    part.write_rows("paper_claims", BATTLEGROUNDS.judge(games))


def _derive_from_steps(
    store: Warehouse, part: Part, game: str, table: str, given: Parameters
) -> None:
    with evaluated(store, part.partition, game) as connection:
        rows = fetch(connection, read_sql(f"results/{table}"), given)
    _stage(part, table, rows)


def _stage(part: Part, table: str, rows: pa.Table) -> None:
    """A run may have no game, no model or no win, and a file without rows would be refused."""
    if rows.num_rows:
        part.write_rows(table, rows)

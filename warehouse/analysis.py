"""Staging the tables that are worked out from a run's evaluation."""

from arenalab.warehouse.evaluated import evaluated
from arenalab.warehouse.queries import fetch, read_sql
from arenalab.warehouse.staging import Part
from arenalab.warehouse.store import Warehouse


def score_models(store: Warehouse, part: Part, game: str) -> None:
    """Stage one game's rows of `model_scores`."""
    _derive(store, part, game, "model_scores", dict(part.partition) | {"game": game})


def count_actions(store: Warehouse, part: Part) -> None:
    """Stage the rows of `nethack_action_shares`."""
    _derive(store, part, "nethack", "nethack_action_shares", None)


def judge_nethack_paper(store: Warehouse, part: Part) -> None:
    """Stage the NetHack paper's rows of `paper_claims`."""
    from arenalab.warehouse.claims.arena import Arena  # pandas and SciPy would slow every code load
    from arenalab.warehouse.claims.nethack import NETHACK

    with evaluated(store, part.partition, "nethack") as connection:
        part.write_rows("paper_claims", NETHACK.judge(Arena(connection, part.partition)))


def judge_battlegrounds_paper(store: Warehouse, part: Part) -> None:
    """Stage the Battlegrounds paper's rows of `paper_claims`."""
    from arenalab.warehouse.claims.battlegrounds import BATTLEGROUNDS, compared_games

    with store.connect() as connection:
        games = compared_games(connection, part.partition)
    part.write_rows("paper_claims", BATTLEGROUNDS.judge(games))


def _derive(
    store: Warehouse, part: Part, game: str, table: str, given: dict[str, object] | None
) -> None:
    with evaluated(store, part.partition, game) as connection:
        rows = fetch(connection, read_sql(f"results/{table}"), given)
    if rows.num_rows:  # a run may have no model, or no win
        part.write_rows(table, rows)

"""Keeping `recorded_reviews` in step with the imported games."""

import hashlib
from collections.abc import Iterator

from arenalab.analysis.battlegrounds.recorded import (
    Row,
    one_import_at_a_time,
    publish_reviews,
    stored_games,
    stored_reviews,
)
from arenalab.experiments.workers import progress_log
from arenalab.sims.battlegrounds.advice.review.review import REVISION, Review, review_game
from arenalab.sims.battlegrounds.engine.value.network import WEIGHTS
from arenalab.sims.battlegrounds.formats.recorded.patches import patch_for
from arenalab.sims.battlegrounds.formats.recorded.record import Game
from arenalab.sims.seeds import named_seed
from arenalab.warehouse.store import Receipt, Warehouse

_GAMES_A_PUBLISH = 10  # the most that an interruption can lose


def review_games(store: Warehouse) -> Iterator[Receipt]:
    """Review each game whose stored review is missing or out of date, and publish as it goes.

    A game whose review fails stops no other. The first such failure is raised at the end.
    """
    weights = hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()
    reviewed = {game_id: rows[0]["fingerprint"] for game_id, rows in stored_reviews(store).items()}
    due, failures = [], []
    for game_id, rows in stored_games(store).items():
        game = Game.from_json(rows.game["record"])
        inputs = named_seed(rows.game["record"], patch_for(game).cards, weights, REVISION)
        if reviewed.get(game_id) != f"{inputs:016x}":
            due.append((game, f"{inputs:016x}"))
    for start in range(0, len(due), _GAMES_A_PUBLISH):
        made = {}
        for number, (game, fingerprint) in enumerate(due[start:][:_GAMES_A_PUBLISH], start + 1):
            progress_log.info("recorded_reviews: game %d of %d.", number, len(due))
            try:
                made[game.game_id] = list(_rows(review_game(game), fingerprint))
            except Exception as error:
                progress_log.warning("recorded_reviews: game %s failed: %s", game.game_id, error)
                failures.append(error)
        if made:
            with one_import_at_a_time(store):
                receipt = publish_reviews(store, stored_reviews(store) | made)
            yield receipt
    if failures:
        raise failures[0]


def _rows(review: Review, fingerprint: str) -> Iterator[Row]:
    for turn in review.turns:
        low, high = turn.interval or (None, None)
        row: Row = {
            "game_id": review.game_id,
            "turn": turn.turn,
            "patch": review.patch,
            "moves": [move.text for move in turn.moves],
            "best": [move.text for move in turn.best],
            "places_lost": turn.places_lost,
            "ci_low": low,
            "ci_high": high,
            "notes": turn.notes,
            "not_modelled": turn.battle.not_modelled if turn.battle else [],
            "fingerprint": fingerprint,
        }
        if (battle := turn.battle) and battle.odds and battle.best_order_odds:
            row |= {"luck": battle.luck, "health_luck": battle.health_luck, "win": battle.odds.win}
            row |= {"best_order": battle.best_order, "best_order_win": battle.best_order_odds.win}
        yield row

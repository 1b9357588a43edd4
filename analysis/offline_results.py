"""Each offline model beside the policies that played its data."""

import json
from collections.abc import Iterator
from math import hypot
from typing import Any

from arenalab.sims.intervals import margin
from arenalab.sims.measures import MEASURES
from arenalab.warehouse.store import Connection
from arenalab.warehouse.tables.queries import fetch, fetch_rows

_MODELS = """
    SELECT model_id, game, scenario, policy, variant, lineage FROM models
    WHERE game = $game AND learning = 'offline' AND json_exists(lineage, 'players')
    ORDER BY scenario, policy, variant"""
_EVALUATED = """
    SELECT outcome, total_reward, details::VARCHAR AS details FROM run_episodes
    WHERE (model_id, scenario) = ($model_id, $scenario) AND list_contains($opponents, opponent)
        AND purpose = 'evaluation' AND outcome <> 'engine_error'
    ORDER BY opponent, seed"""


def offline_results(connection: Connection, game: str) -> Iterator[dict[str, Any]]:
    """The rows of `offline_results`, from a connection to one run's evaluation.

    The players' side comes from the model's lineage, as its data may be of no run at all.
    """
    for model in fetch_rows(connection, _MODELS, {"game": game}):
        lineage = json.loads(model.pop("lineage"))
        measure, players = MEASURES[lineage["measure"]], lineage["players"]
        given = {key: model[key] for key in ("model_id", "scenario")}
        scores = measure.of(
            fetch(connection, _EVALUATED, given | {"opponents": lineage["opponents"]})
        )
        score = round(float(scores.mean()), 8) if len(scores) else None
        half = round(margin(scores), 8) if len(scores) > 1 else None
        best = max(measure.sign * player["score"] for player in players[:-1])
        for player in players:
            theirs, their_half = player["score"], player["margin"]
            yield {
                **model,
                **{f"data_{key}": fact for key, fact in player.items() if key != "margin"},
                "data_score_margin": their_half,
                "data_set": lineage.get("data_set", {}).get("name"),
                "measure": measure.name,
                "is_best": player is not players[-1] and measure.sign * theirs == best,
                "episodes": len(scores),
                "score": score,
                "score_margin": half,
                "over_data": None if score is None else measure.sign * (score - theirs),
                "over_data_margin": None
                if half is None or their_half is None
                else hypot(half, their_half),
            }

"""The champions: whether each changed, and how it fares on seeds that did not choose it."""

from typing import Any

from arenalab.analysis.charts.night import Night, records
from arenalab.warehouse.tables.queries import read_sql

_BY_RUN_SEED = f"({read_sql('report_titles')})"
_POOLED = f"""(
    SELECT
        day, profile, game, scenario, field, measure,
        count(*) AS runs, sum(episodes)::BIGINT AS episodes, avg(one.score) AS score,
        pooled_margin(one.score, greatest(one.ci_high - one.score, one.score - one.ci_low)) AS half,
        CASE WHEN runs = 1 THEN min(one.ci_low) ELSE avg(one.score) - half END AS ci_low,
        CASE WHEN runs = 1 THEN max(one.ci_high) ELSE avg(one.score) + half END AS ci_high,
        avg(one.lead) AS lead, pooled_margin(one.lead, one.lead_margin) AS lead_margin
    FROM {_BY_RUN_SEED} AS one WHERE one.score IS NOT NULL AND pooled
    GROUP BY day, profile, game, scenario, field, measure)"""
_NAMES = {"value_network": "Battlegrounds search", "lobby": "Battlegrounds policy"}


def titles(night: Night) -> list[dict[str, Any]]:
    """Each title's `challenges` by run seed, and its champions' pooled `result`, if any.

    Both Battlegrounds titles go by mean place. The search's comes first, and so gets the tile.
    """
    results = sorted(records(night.history(_POOLED)), key=lambda row: row["field"] != "expert")
    is_arena = night.game == "nethack"
    found = [
        {
            "name": scenario if is_arena else _NAMES.get(str(scenario), scenario),
            "game": night.game,
            "scenario": scenario,
            "challenges": records(own.sort_values("run_seed")),
            "result": next((row for row in results if row["scenario"] == scenario), None),
        }
        for scenario, own in night.history(_BY_RUN_SEED).groupby("scenario", sort=False)
    ]
    return found if is_arena else sorted(found, key=lambda title: title["scenario"] == "lobby")

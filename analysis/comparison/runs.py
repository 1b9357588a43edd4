"""Choosing the runs to compare, reading their fights, and saying why others are left out."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import pandas as pd

from arenalab._errors import InputError, did_you_mean
from arenalab.analysis.charts.night import Night
from arenalab.sims.games import base_scenario
from arenalab.sims.measures import Measure
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Connection, Warehouse
from arenalab.warehouse.tables.queries import fetch, fetch_rows

ANCHORS = ("random", "expert")
"""The policies that score 0 and 1."""

_RUNS = """(
    SELECT
        runs.* EXCLUDE (variant), runs.variant AS whole_variant, pooled_variant AS variant,
        settings, engine_version
    FROM evaluated_runs AS runs LEFT JOIN scenarios USING (scenario_id)
)"""
# A dungeon fight has several monsters of hundreds of kinds, so there the tasks are the roles.
_FIGHTS = """
    SELECT
        run_seed, policy, variant AS whole_variant, seed, outcome, total_reward, details,
        CASE WHEN (details ->> 'depth') IS NULL THEN opponent ELSE details ->> 'role' END AS task
    FROM episodes
    WHERE (game, scenario, purpose) = ($game, $scenario, 'evaluation')
        AND outcome <> 'engine_error' AND $field IN ('', opponent)"""
_IN_WORDS = {
    "user_code": "your code",
    "code_of_data": "the code of the policies that played its data",
    "code_of_parent": "the code of the model that it started from",
    "profile_hash": "the profile's settings",
}


@dataclass(frozen=True)
class Played:
    """The pooled runs of one scenario."""

    title: str
    measure: Measure
    runs: pd.DataFrame
    """With `label`, `policy`, `variant`, `whole_variant`, `run_seed`, `model_id` and `shown`."""
    fights: pd.DataFrame
    """With `run_seed`, `policy`, `whole_variant`, `seed`, `task` and `score`."""
    notes: list[str]


def read_runs(
    store: Warehouse,
    profile: str,
    scenario: str,
    day: date | None,
    field: str | None,
    policies: Sequence[str],
) -> Played:
    """Of one day, by default the newest. They are the runs that SQL pools."""
    with store.connect() as connection:
        game, day = _game_and_day(connection, profile, scenario, day)
        runs = Night(connection, game, profile, day).rows(_RUNS)
    runs = runs[runs["scenario"] == scenario]
    for name in policies:
        if name not in set(runs["policy"]):
            known = list(runs["policy"].unique())
            hint = did_you_mean(name, known) or f" There are {', '.join(known)}."
            raise InputError(f'"{profile}" has no results of "{name}" in {scenario}.{hint}')
    runs = runs.assign(shown=runs["policy"].isin(policies) if policies else True)
    field, notes = _choose_field(runs[runs["shown"]], field)
    runs = runs[(runs["field"] == field) & (runs["shown"] | runs["policy"].isin(ANCHORS))]
    notes += dict.fromkeys(_left_out(runs))
    runs = runs[runs["pooled"]].reset_index(drop=True)
    if len(stale := runs[runs["stale"].eq(True)]):
        raise InputError(
            f"The results of {day} are stale for run seed {stale['run_seed'].min()}, as their code "
            "or data has changed. Run the profile with `--select LEARNER` for the learner that you "
            "edited, or use `arenalab run --stale`."
        )
    if not runs["shown"].any():
        raise InputError(f"Nothing is left to compare. {' '.join(notes)}")
    settings = next(iter(runs["settings"].dropna()), json.dumps({"name": scenario}))
    measure, fights = base_scenario(game, json.loads(settings)).measure, []
    for run_seed in runs["run_seed"].unique().tolist():
        partition = Partition(day=day, profile=profile, run_seed=run_seed)
        with store.connect_to_run(partition, ["episodes"]) as connection:
            rows = fetch(connection, _FIGHTS, {"game": game, "scenario": scenario, "field": field})
        fights.append(rows.drop_columns("details").to_pandas().assign(score=measure.of(rows)))
    title = f"{scenario} against {field}" if field else scenario
    return Played(title, measure, runs, pd.concat(fights), notes)


def _game_and_day(
    connection: Connection, profile: str, scenario: str, day: date | None
) -> tuple[str, date]:
    query = """SELECT profile, scenario, game, list(DISTINCT day) AS days FROM evaluated_runs
        GROUP BY ALL ORDER BY ALL"""
    found = {(row["profile"], row["scenario"]): row for row in fetch_rows(connection, query)}
    if (row := found.get((profile, scenario))) is None:
        hint = did_you_mean(profile, [name for name, _ in found])
        if own := [name for owner, name in found if owner == profile]:
            hint = f" It has {', '.join(own)}."
        raise InputError(f'The profile "{profile}" has no results in "{scenario}".{hint}')
    if day and day not in row["days"]:
        newest = max(row["days"])
        raise InputError(f'"{profile}" has no {scenario} results on {day}. Its newest: {newest}.')
    return row["game"], day or max(row["days"])


def _choose_field(runs: pd.DataFrame, field: str | None) -> tuple[str, list[str]]:
    """Lobbies against different bots are different settings. By default, the most played."""
    players = runs.groupby("field")["label"].nunique()
    if field and field not in players:
        known = f"It has {', '.join(players.index)}." if any(players.index) else "Only lobby has."
        raise InputError(f'These results have no field "{field}". {known}')
    field = field or str(players.idxmax())
    absent = runs[~runs["label"].isin(runs[runs["field"] == field]["label"])]
    return field, [
        f"{label} is left out: its field is {' or '.join(own['field'].unique())}, not {field}."
        for label, own in absent.groupby("label", sort=False)
    ]


def _left_out(runs: pd.DataFrame) -> Iterator[str]:
    pooled = runs[runs["pooled"]]
    for run in runs[~runs["pooled"]].itertuples():
        if run.stale is True:
            yield f"Run seed {run.run_seed} is left out: its results are stale."
        elif len(pooled) and run.scenario_id != (newest := pooled.iloc[0])["scenario_id"]:
            own, other = (
                _parsed(one.settings) | {"engine_version": one.engine_version}
                for one in (run, newest)
            )
            causes = "; ".join(_differences(own, other)) or "the vocabulary differs"
            yield f"Run seed {run.run_seed} is left out: in its scenario, {causes}."
        elif len(kept := pooled[pooled["label"] == run.label]):
            causes = "; ".join(_differences(_parsed(run.recipe), _parsed(kept.iloc[0]["recipe"])))
            yield f"Run seed {run.run_seed} of {run.label} is left out: {causes}."


def _parsed(text: object) -> dict[str, Any]:
    return dict(json.loads(text)) if isinstance(text, str) else {}


def _differences(own: Mapping[str, Any], kept: Mapping[str, Any], path: str = "") -> Iterator[str]:
    for key in dict.fromkeys([*own, *kept]):
        if (one := own.get(key)) == (other := kept.get(key)):
            continue
        if path == "upstream.":
            yield f"the settings or code of {key}, which it learns from, differ"
        elif not path and key in _IN_WORDS:
            yield f"there is a difference in {_IN_WORDS[key]}"
        elif isinstance(one or other, dict):
            yield from _differences(one or {}, other or {}, f"{path}{key}.")
        else:
            yield f"{path}{key} is {json.dumps(one):.80}, not {json.dumps(other):.80}"

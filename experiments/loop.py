"""The loop that every kind of model goes through: start, train, duel and crown.

`Title.start` gives the first weights, the kind's own trainer ends in `stage_model`, and `challenge`
holds the duel and crowns its winner. Policies and the value network differ only in their
`ModelKind`, their trainer and their `Duel`.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from arenalab._errors import InputError
from arenalab._provenance import package
from arenalab.experiments.lab import Lab
from arenalab.experiments.stored_models import use_model, weights_not_finite
from arenalab.experiments.titles import Contender, Title
from arenalab.sims.intervals import margin
from arenalab.warehouse.store import Stage
from arenalab.warehouse.tables.queries import fetch_rows
from arenalab.warehouse.writing.staging import Part

if TYPE_CHECKING:
    from arenalab.learning.training import CurvePoint

Duel = Callable[[Lab, Stage, Contender, Contender], Sequence[float]]
"""Stages the games of a challenger and a defender, and returns the first's gain on each seed."""


def stage_model(
    part: Part, file: Path, row: Mapping[str, Any], curve: Sequence["CurvePoint"]
) -> None:
    """Stage a trained model's file, its row of `models` and its curve."""
    if broken := weights_not_finite(file):
        raise InputError(
            f"Learner {row['policy']} in {row['scenario']}: Training diverged: the weights of "
            f"{broken[0]} are not finite. Lower learning_rate."
        )
    model_id, path = part.add_model(file)
    labels = {key: row[key] for key in ("game", "scenario", "policy", "variant")}
    labels["model_id"] = model_id
    row = {**row, "lineage": {**row["lineage"], **package()}}
    documents = {key: json.dumps(row[key], default=str) for key in ("settings", "lineage")}
    part.write_rows("models", [{**row, **labels, **documents, "path": path}])
    if curve:  # a user's algorithm need not log
        part.write_rows("training_curves", [labels | point._asdict() for point in curve])


def entrants(lab: Lab, scenario: str) -> list[Contender]:
    """The models that this run trained for a title."""
    query = """
        SELECT policy, variant, model_id, scenario_id, lineage FROM models
        WHERE scenario = ? ORDER BY model_id"""
    with lab.store.connect_to_run(lab.partition, ["models"]) as connection:
        return [Contender(**row) for row in fetch_rows(connection, query, [scenario])]


def challenge(lab: Lab, stage: Stage, title: Title, challenger: Contender, duel: Duel) -> None:
    """Stage a duel and its row of `champions`. Only a win beyond the 95% interval counts."""
    defender = title.champion
    gains = duel(lab, stage, challenger, defender) if defender else []
    gain, gain_margin = fmean(gains) if gains else None, margin(gains) if len(gains) > 1 else None
    has_won = gain is not None and gain_margin is not None and gain > gain_margin
    winner = challenger if has_won or defender is None else defender
    use_model(lab.store, stage, winner.model_id)
    stage.uses.update(json.loads(winner.lineage).get("files", ()))
    result = {
        "game": title.kind.game,
        "scenario": title.kind.scenario,
        "promoted": winner is challenger,
        "challenger_id": challenger.model_id,
        "defender_id": defender and defender.model_id,
        "paired_episodes": len(gains),
        "gain": gain,
        "gain_margin": gain_margin,
    }
    stage.part().write_rows("champions", [vars(winner) | result])

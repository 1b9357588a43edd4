"""What an offline learner is given, and what its lineage says of who played those episodes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from arenalab._errors import InputError
from arenalab.experiments.named_data import LoadedData, NamedData
from arenalab.experiments.plan import OfflineLearner
from arenalab.experiments.players import EXPLORING
from arenalab.experiments.profiles.nethack import SCRIPTS
from arenalab.learning.best_episodes import are_best, flagged
from arenalab.sims.battlegrounds.environment.scenario import BOTS
from arenalab.sims.episodes import Episodes
from arenalab.sims.intervals import margin
from arenalab.sims.measures import Measure
from arenalab.sims.seeds import purpose_of
from arenalab.sims.spec import Spec
from arenalab.warehouse.reading.sampled import grouped, sampled_seeds
from arenalab.warehouse.reading.selection import Selection


def offline_data(
    learner: OfflineLearner, selection: Selection | None
) -> tuple[Spec, Iterator[Episodes], dict[str, Any]]:
    """The scenario and the episodes to learn from, and the lineage that describes them."""
    source: Selection | LoadedData
    lineage: dict[str, Any] = {}
    if isinstance(learner.data, NamedData):
        source = learner.data.load()
        lineage["data_set"] = {"name": learner.data.name, **source.lineage}
    else:
        assert selection is not None
        source = selection
    summaries, measure = source.summaries(), learner.scenario.measure
    if {"selection", "evaluation"} & set(map(purpose_of, summaries["seed"].to_pylist())):
        raise InputError(
            f"Learner {learner.player.policy}: its data has selection or evaluation episodes. A "
            "model must not learn from the episodes that judge it, so export the others alone."
        )
    kept = are_best(summaries, learner.settings.best_share)
    learned_from = summaries.filter(kept)
    lineage |= {
        "episodes": len(learned_from),
        "steps": int(learned_from["steps"].to_numpy().sum()),
        "sampled": sampled_seeds(learned_from),
        "measure": measure.name,
        "opponents": sorted(summaries["opponent"].unique().to_pylist()),
        "players": players_of(summaries, measure),
    }
    return source.spec, flagged(source.chunks(), kept), lineage


def players_of(summaries: pa.Table, measure: Measure) -> list[dict[str, Any]]:
    """The size and score of each policy's episodes, and last those of all, as the policy `all`."""
    players: list[dict[str, Any]] = [
        {"policy": labels.get("policy") or "unknown", "variant": labels.get("variant") or "default"}
        | {"kind": _kind(own), "model_id": _only_model(own)}
        | _scored(own, measure)
        for labels, own in grouped(summaries, ("policy", "variant"))
    ]
    kinds = " and ".join(sorted({player["kind"] for player in players}))
    whole = {"policy": "all", "variant": "all", "kind": kinds, "model_id": None}
    return [*players, whole | _scored(summaries, measure)]


def _scored(episodes: pa.Table, measure: Measure) -> dict[str, Any]:
    scores = measure.of(episodes)
    return {
        "episodes": len(episodes),
        "steps": int(episodes["steps"].to_numpy().sum()),
        "score": round(float(np.mean(scores)), 8),
        "margin": round(margin(scores), 8) if len(scores) > 1 else None,
    }


def _only_model(episodes: pa.Table) -> str | None:
    ids = episodes["model_id"].unique().to_pylist() if "model_id" in episodes.column_names else []
    return (ids[0] or None) if len(ids) == 1 else None


def _kind(episodes: pa.Table) -> str:
    """Told from the first of one policy's episodes."""
    (first,) = episodes.slice(0, 1).to_pylist()
    if first.get("kind") or not first.get("policy"):
        return str(first.get("kind") or "unknown")
    name = first["policy"].removeprefix(EXPLORING)
    if '"search":' in first["details"]:
        return "search" if name == "mcts_paper" else "search with a trained model"
    if first.get("model_id") or first.get("purpose") == "online" or name == "packaged":
        return "trained model"
    if name in (*SCRIPTS, *BOTS):
        return "script"
    # Only the graded sets give no purpose, and all their other players are their learner.
    return "user's policy" if first.get("purpose") else "trained model"

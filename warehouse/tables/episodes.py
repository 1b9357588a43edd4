"""Reading stored episodes and scenarios back."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import pyarrow as pa

from arenalab.sims.episodes import STEP_SCHEMA, SUMMARY_SCHEMA, Episodes
from arenalab.sims.games import scenario_from_json
from arenalab.sims.simulator import Scenario
from arenalab.sims.spec import Spec, Term, Vocabulary


def stored_scenario(row: Mapping[str, Any], vocabulary: pa.Table) -> tuple[Scenario, Spec]:
    """The settings in a row of `scenarios`, and its facts as they were when it was played."""
    terms = vocabulary.to_pylist()
    features, actions = (
        tuple(Term(term["name"], tuple(term["parts"])) for term in terms if term["kind"] == kind)
        for kind in ("feature", "action")
    )
    facts = {**row, "vocabulary": Vocabulary(features, actions)}
    spec = Spec(**{field.name: facts[field.name] for field in fields(Spec)})
    return scenario_from_json(row["game"], row["settings"]), spec


def as_record(spec: Spec, summaries: pa.Table, steps: pa.Table) -> Episodes:
    """Stored rows of `episodes` and `steps`, in the same order, without their labels."""
    return Episodes(
        spec,
        summaries.select(SUMMARY_SCHEMA.names).cast(SUMMARY_SCHEMA),
        steps.select(STEP_SCHEMA.names).cast(STEP_SCHEMA),
    )

"""What a model's file holds. Reading it needs no torch."""

from collections.abc import Mapping
from typing import Any

from arenalab.learning.tensor_file import TensorFormat
from arenalab.sims.spec import Spec, Term, Vocabulary

MODEL_FORMAT = TensorFormat("model", version=1)
BCQ_KEY = "action_flexibility"
"""With this in its config, a model's last network is a cloned policy, and it plays only actions
whose probability there is above this share of the highest."""


def spec_header(spec: Spec) -> dict[str, Any]:
    """The keys of a header that describe the scenario."""
    vocabulary = spec.vocabulary
    return {
        "spec": {name: fact for name, fact in vars(spec).items() if name != "vocabulary"},
        "features": [[term.name, *term.parts] for term in vocabulary.features],
        "actions": [[term.name, *term.parts] for term in vocabulary.actions],
    }


def stored_spec(header: Mapping[str, Any]) -> Spec:
    """Undo `spec_header`."""
    features, actions = (
        tuple(Term(name, tuple(parts)) for name, *parts in header[terms])
        for terms in ("features", "actions")
    )
    return Spec(vocabulary=Vocabulary(features, actions), **header["spec"])


def stored_kind(header: Mapping[str, Any]) -> str:
    """The kind of its networks. The first releases had only one, and did not name it."""
    return str(header.get("network_kind", "flat"))

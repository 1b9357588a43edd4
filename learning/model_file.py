"""What a model's file holds. Reading it needs no torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arenalab._errors import InputError
from arenalab.learning.tensor_file import TensorFormat
from arenalab.sims.spec import Spec, Term, Vocabulary

MODEL_FORMAT = TensorFormat("model", version=1)
BCQ_KEY = "action_flexibility"
"""With this in its config, a model's last network is a cloned policy, and it plays only actions
whose probability there is above this share of the highest."""
MODULE = "module"
"""The `network_kind` of a torch module of the user's."""
CONSTANT = "constant:"
"""Starts the names of its tensors that are not learned. They may be infinite, as a mask is."""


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
    if (kind := str(header.get("network_kind", "flat"))) == MODULE:
        raise InputError(
            "This model is a torch module of your own, and only ArenaLab's can do this."
        )
    return kind


def module_code(path: Path) -> list[str] | None:
    """The Python modules that define a user's torch module, or None for any other model."""
    header = MODEL_FORMAT.read_header(path)
    return list(header.get("code", ())) if header.get("network_kind") == MODULE else None

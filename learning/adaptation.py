"""Mapping a model onto another scenario's vocabulary, by the names and parts of its terms."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from arenalab._errors import InputError
from arenalab.learning.flat_network import FlatNetwork, TermVectors
from arenalab.learning.layout import has_rows
from arenalab.learning.model import Model
from arenalab.learning.module_model import ModuleModel
from arenalab.learning.network import QNetwork
from arenalab.sims.spec import Spec, Term, Vocabulary


@dataclass(frozen=True)
class NewTerms:
    """The names of the features, or of the actions, that a model was not trained with."""

    by_parts: tuple[str, ...] = ()
    """These share parts with known terms, and stand for those parts."""
    unmapped: tuple[str, ...] = ()
    """Nothing is known of these. Such a feature is ignored, and such an action scores the mean."""


@dataclass(frozen=True)
class Adaptation:
    """A model for another scenario, and what it has to guess there."""

    model: Model
    features: NewTerms = field(default_factory=NewTerms)
    actions: NewTerms = field(default_factory=NewTerms)


def adapt_model(model: Model, spec: Spec) -> Adaptation:
    """The model with `spec`'s vocabulary. Observations of known terms keep their scores."""
    if spec.game != model.spec.game:
        raise InputError(
            f"This is a {model.spec.game} model, and cannot be adapted to {spec.game} "
            f"{spec.scenario}. Use a model of the same game."
        )
    old, new = model.spec.vocabulary, spec.vocabulary
    if isinstance(model, ModuleModel):
        features = _new_terms(False, old.features, new.features)
        return Adaptation(
            model.adapted(spec), features, _new_terms(False, old.actions, new.actions)
        )
    sources = [network for network in model.networks if isinstance(network, QNetwork)]
    networks = [_adapted(net, old, new) for net in sources if isinstance(net, FlatNetwork)]
    if not networks:
        if old.id != new.id:
            raise InputError(
                f"This {model.spec.scenario} model reads a row for each monster and item, and "
                f"{spec.scenario} does not show the same rows. Use a model of {spec.scenario}."
            )
        return Adaptation(Model(spec, sources, model.config, model.lineage))
    return Adaptation(
        Model(spec, networks, model.config, model.lineage),
        _new_terms(networks[0].settings.share_parts, old.features, new.features),
        _new_terms(networks[0].settings.share_parts, old.actions, new.actions),
    )


@torch.no_grad()
def _adapted(source: FlatNetwork, old: Vocabulary, new: Vocabulary) -> FlatNetwork:
    shape = source.settings
    if has_rows(new):  # so that a training which starts from it builds a flat network too
        shape = shape.model_copy(update={"row_width": 0})
    with torch.random.fork_rng(devices=[]):
        network = FlatNetwork(new, shape)
    weights = source.state_dict()
    weights["features.weight"] = _rows_by_name(source.features, network.features)
    weights["actions.weight"] = actions = _rows_by_name(source.actions, network.actions)
    unmapped = set(_new_terms(source.settings.share_parts, old.actions, new.actions).unmapped)
    rows = [row for row, term in enumerate(new.actions) if term.name in unmapped]
    actions[rows] = _vectors(source.actions, len(old.actions)).mean(dim=0)

    places = {term.name: place for place, term in enumerate(old.features)}
    origins = torch.tensor([places.pop(term.name, -1) for term in new.features])
    weights["means"] = torch.where(origins >= 0, source.means[origins], 0)
    weights["scales"] = torch.where(origins >= 0, source.scales[origins], 1)
    # A lost feature counts as absent, unless it was mostly present, as the hero's role is.
    lost = [place for place in places.values() if source.means[place] < source.scales[place] / 2]
    vectors = _vectors(source.features, len(old.features))
    weights["bias"] = source.bias - source.means[lost] @ vectors[lost]
    network.load_state_dict(weights)
    return network


def _rows_by_name(source: TermVectors, target: TermVectors) -> Tensor:
    places = {name: place for place, name in enumerate(source.row_names.tolist())}
    origins = torch.tensor([places.get(name, -1) for name in target.row_names.tolist()])
    return torch.where(origins[:, None] >= 0, source.weight[origins], 0)


def _vectors(table: TermVectors, count: int) -> Tensor:
    return table.parts(np.arange(count)).sum(table.weight)


def _new_terms(share_parts: bool, old: Sequence[Term], new: Sequence[Term]) -> NewTerms:
    names = {term.name for term in old}
    parts = {part for term in old for part in term.parts if share_parts}
    unknown = [term for term in new if term.name not in names]
    return NewTerms(
        by_parts=tuple(term.name for term in unknown if not parts.isdisjoint(term.parts)),
        unmapped=tuple(term.name for term in unknown if parts.isdisjoint(term.parts)),
    )

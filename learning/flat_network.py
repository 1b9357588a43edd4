"""A Q-network that reads only the features present and scores only the legal actions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from arenalab.learning.bags import Bags
from arenalab.learning.layout import vector_rows
from arenalab.learning.network import IndexedBatch, QNetwork
from arenalab.learning.settings import NetworkSettings
from arenalab.sims.simulator import Flags, Integers
from arenalab.sims.spec import Term, Vocabulary

_INITIAL_SPREAD = 0.05


@dataclass(frozen=True)
class _FlatBatch(IndexedBatch):
    feature_parts: Bags
    """The rows that make up each distinct feature."""
    features: Bags
    """The distinct features of each observation."""
    means: NDArray[np.float32]
    """What is taken off the value of each distinct feature."""
    action_parts: Bags
    """The rows that make up each distinct action."""
    actions: Bags
    """The distinct actions that are legal in each observation."""


class TermVectors(nn.Module):
    """A vector for each term: a row of its own, plus a shared row for each of its parts."""

    def __init__(self, terms: Sequence[Term], width: int, share_parts: bool) -> None:
        super().__init__()
        self._rows, self.row_names = vector_rows(terms, share_parts)
        self._present = (self._rows >= 0).astype(np.float32)
        weight = torch.randn(len(self.row_names), width) * _INITIAL_SPREAD
        # A variant that training never met then stands for its parts alone.
        weight[np.flatnonzero(self._present.sum(axis=1) > 1)] = 0
        self.weight = nn.Parameter(weight)

    def parts(self, terms: Integers) -> Bags:
        """The rows that make up each of these terms."""
        return Bags.from_padded(self._rows.take(terms, 0), self._present.take(terms, 0))


class FlatNetwork(QNetwork):
    """Sums the vectors of the features that are present, and has a vector for each action.

    Without shared parts this is the function of a dense network from all features to all actions.
    """

    kind = "flat"

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__(vocabulary, settings)
        first, last = settings.hidden[0], settings.hidden[-1]
        self._action_count = len(vocabulary.actions)
        self.features = TermVectors(vocabulary.features, first, settings.share_parts)
        self.bias = nn.Parameter(torch.zeros(first))
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise(settings.hidden))
        # An action's last weight is its bias.
        self.actions = TermVectors(vocabulary.actions, last + 1, settings.share_parts)
        self.value = nn.Linear(last, 1) if settings.dueling else None

    def calibrate(self, features: NDArray[Any], values: NDArray[Any]) -> None:
        if not self.settings.standardise:
            return
        ids, amounts = features.ravel(), values.ravel().astype(np.float64)
        shares, means, squares = (
            np.bincount(ids, weights, len(self.means)) / len(features)
            for weights in (amounts != 0, amounts, amounts**2)
        )
        self._standardise(slice(None), shares, means, squares)

    def feature_tables(self) -> list[Tensor]:
        return [self.features.weight]

    def action_heads(self) -> list[Tensor]:
        return [self.actions.weight]

    def read(
        self, features: NDArray[Any], values: NDArray[Any], legal: NDArray[Any]
    ) -> IndexedBatch:
        means, scales = self.means.cpu().float().numpy(), self.scales.cpu().float().numpy()
        present = Bags.from_padded(features, torch.tensor(values).float().numpy())
        present = present._replace(weights=present.weights * scales.take(present.rows))
        feature_ids, present = _renumbered(present, means != 0)
        allowed = legal >= 0
        actions = Bags.from_padded(legal, allowed.astype(np.float32))
        action_ids, actions = _renumbered(actions, np.zeros(self._action_count, np.bool_))
        return _FlatBatch(
            feature_parts=self.features.parts(feature_ids),
            features=present,
            means=means.take(feature_ids),
            action_parts=self.actions.parts(action_ids),
            actions=actions,
            allowed=allowed,
        )

    def _advantages(self, indexed: IndexedBatch) -> tuple[Tensor, Tensor]:
        assert isinstance(indexed, _FlatBatch)
        vectors = indexed.feature_parts.sum(self.features.weight)
        means = torch.from_numpy(indexed.means).to(vectors)
        bias = torch.addmv(self.bias, vectors.T, means, alpha=-1)
        hidden = indexed.features.sum(vectors).add_(bias).relu_()
        for layer in self.layers:
            hidden = layer(hidden).relu_()
        actions = indexed.action_parts.sum(self.actions.weight)
        return indexed.actions.dots(functional.pad(hidden, (0, 1), value=1), actions), hidden


def _renumbered(bags: Bags, wanted: Flags) -> tuple[Integers, Bags]:
    """The distinct rows of the bags and of `wanted`, and the bags as places among those."""
    wanted[bags.rows] = True
    terms = np.flatnonzero(wanted)
    places = np.empty(len(wanted), np.int64)
    places[terms] = np.arange(len(terms))
    return terms, bags._replace(rows=places.take(bags.rows))

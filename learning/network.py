"""A Q-network that reads only the features present and scores only the legal actions."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from learning.bags import Bags
from learning.settings import NetworkSettings
from sims.simulator import Integers
from sims.spec import Term, Vocabulary

ILLEGAL_Q = -1e4  # finite, as d3rlpy multiplies by a one-hot; -1e9 would swamp float32

_INITIAL_SPREAD = 0.05


class Reading(NamedTuple):
    """Observations as indices. It holds no weights, so any network of one shape can score it."""

    feature_parts: Bags
    """The rows that make up each distinct feature."""
    features: Bags
    """The distinct features of each observation."""
    action_parts: Bags
    """The rows that make up each distinct action."""
    actions: Integers
    """For each entry of `legal`, its place among the distinct actions."""
    allowed: NDArray[np.float32]
    """For each entry of `legal`, 1, or 0 for padding."""


class TermVectors(nn.Module):
    """A vector for each term: a row of its own, plus a shared row for each of its parts."""

    def __init__(self, terms: Sequence[Term], width: int, share_parts: bool) -> None:
        super().__init__()
        shared: dict[str, int] = {}
        bags = [[own] for own in range(len(terms))]
        if share_parts:
            for bag, term in zip(bags, terms, strict=True):
                bag += [shared.setdefault(part, len(terms) + len(shared)) for part in term.parts]
        longest = max(map(len, bags))
        self._rows = np.array([bag + [-1] * (longest - len(bag)) for bag in bags])
        self._present = (self._rows >= 0).astype(np.float32)
        weight = torch.randn(len(terms) + len(shared), width) * _INITIAL_SPREAD
        # A variant that training never met then stands for its parts alone.
        weight[np.flatnonzero(self._present.sum(axis=1) > 1)] = 0
        self.weight = nn.Parameter(weight)

    def distinct(self, ids: Integers) -> tuple[Bags, Integers]:
        """The rows of each distinct id, and where each of `ids` stands among the distinct."""
        seen = np.zeros(len(self._rows), np.bool_)
        seen[ids] = True
        terms = np.flatnonzero(seen)
        places = np.empty(len(seen), np.int64)
        places[terms] = np.arange(len(terms))
        return Bags.from_padded(self._rows.take(terms, 0), self._present.take(terms, 0)), places[
            ids
        ]


class QNetwork(nn.Module):
    """Q(s, a) = V(s) + A(s, a) - the mean of A(s, b) over the legal b.

    Without shared parts this is the function of a dense network from all features to all actions.
    """

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        first, last = settings.hidden[0], settings.hidden[-1]

        def activation(width: int) -> list[nn.Module]:
            return [nn.LayerNorm(width), nn.ReLU()] if settings.layer_norm else [nn.ReLU()]

        layers = activation(first)
        for inputs, outputs in pairwise(settings.hidden):
            layers += [nn.Linear(inputs, outputs), *activation(outputs)]
        self.settings = settings.network()
        self.features = TermVectors(vocabulary.features, first, settings.share_parts)
        self.bias = nn.Parameter(torch.zeros(first))
        self.trunk = nn.Sequential(*layers)
        # An action's last weight is its bias.
        self.actions = TermVectors(vocabulary.actions, last + 1, settings.share_parts)
        self.value = nn.Linear(last, 1) if settings.dueling else None

    def read(self, features: NDArray[Any], values: NDArray[Any], legal: NDArray[Any]) -> Reading:
        """Prepare a batch of observations for `forward`."""
        present = Bags.from_padded(features, torch.tensor(values).float().numpy())
        feature_parts, places = self.features.distinct(present.rows)
        action_parts, actions = self.actions.distinct(np.maximum(legal, 0).astype(np.int64))
        allowed = (legal >= 0).astype(np.float32)
        return Reading(feature_parts, present._replace(rows=places), action_parts, actions, allowed)

    def forward(self, reading: Reading) -> Tensor:
        """The value of each entry of `legal`, and `ILLEGAL_Q` for its padding."""
        summed = reading.features.sum(reading.feature_parts.sum(self.features.weight))
        hidden = self.trunk(summed + self.bias)

        vectors = reading.action_parts.sum(self.actions.weight)
        scores = functional.pad(hidden, (0, 1), value=1) @ vectors.T
        allowed = torch.from_numpy(reading.allowed).to(scores)
        scores = scores.gather(1, torch.from_numpy(reading.actions).to(scores.device))
        if self.value is not None:
            counts = allowed.sum(dim=1, keepdim=True).clamp(min=1)
            mean = (scores * allowed).sum(dim=1, keepdim=True) / counts
            scores = scores + (self.value(hidden) - mean)
        return torch.addcmul(ILLEGAL_Q * (1 - allowed), scores, allowed)


def td_loss(
    scores: Tensor, choices: Tensor, targets: Tensor, huber_delta: float, advantage_learning: float
) -> Tensor:
    """Huber(Q(s, a) - (target - advantage_learning * (max Q(s, .) - Q(s, a)))), as a column.

    Lowering the targets of worse actions (Bellemare et al., 2016) keeps the best policy and
    widens the gaps between actions, which are otherwise smaller than the noise of the rewards.
    """
    chosen = scores.gather(1, choices)
    if advantage_learning:
        gaps = (scores.amax(dim=1, keepdim=True) - chosen).detach()
        targets = targets - advantage_learning * gaps
    return functional.huber_loss(chosen, targets, delta=huber_delta, reduction="none")

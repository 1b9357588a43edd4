"""A Q-network that reads only the features present and scores only the legal actions."""

import copy
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from arenalab.learning.bags import Bags
from arenalab.learning.settings import NetworkSettings
from arenalab.sims.simulator import Flags, Integers
from arenalab.sims.spec import Term, Vocabulary

ILLEGAL_Q = -1e4  # finite, as d3rlpy multiplies by a one-hot; -1e9 would swamp float32

_INITIAL_SPREAD = 0.05


class IndexedBatch(NamedTuple):
    """Observations as indices. It holds no weights, so any network of one shape can score it."""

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
    allowed: Flags
    """Which entries of `legal` are not padding."""


class TermVectors(nn.Module):
    """A vector for each term: a row of its own, plus a shared row for each of its parts."""

    def __init__(self, terms: Sequence[Term], width: int, share_parts: bool) -> None:
        super().__init__()
        shared: dict[str, int] = {}
        bags = [[own] for own in range(len(terms))]
        if share_parts:
            for bag, term in zip(bags, terms, strict=True):
                bag += [shared.setdefault(part, len(terms) + len(shared)) for part in term.parts]
        self.row_names = [*(("term", t.name) for t in terms), *(("part", p) for p in shared)]
        longest = max(map(len, bags))
        self._rows = np.array([bag + [-1] * (longest - len(bag)) for bag in bags])
        self._present = (self._rows >= 0).astype(np.float32)
        weight = torch.randn(len(terms) + len(shared), width) * _INITIAL_SPREAD
        # A variant that training never met then stands for its parts alone.
        weight[np.flatnonzero(self._present.sum(axis=1) > 1)] = 0
        self.weight = nn.Parameter(weight)

    def parts(self, terms: Integers) -> Bags:
        """The rows that make up each of these terms."""
        return Bags.from_padded(self._rows.take(terms, 0), self._present.take(terms, 0))


class QNetwork(nn.Module):
    """Q(s, a) = V(s) + A(s, a), less the mean of A(s, b) over the legal b if centred.

    Without shared parts this is the function of a dense network from all features to all actions.
    """

    means: Tensor
    scales: Tensor

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        first, last = settings.hidden[0], settings.hidden[-1]
        self.settings = settings.network()
        self.register_buffer("means", torch.zeros(len(vocabulary.features)))
        self.register_buffer("scales", torch.ones(len(vocabulary.features)))
        self._action_count = len(vocabulary.actions)
        self.features = TermVectors(vocabulary.features, first, settings.share_parts)
        self.bias = nn.Parameter(torch.zeros(first))
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise(settings.hidden))
        # An action's last weight is its bias.
        self.actions = TermVectors(vocabulary.actions, last + 1, settings.share_parts)
        self.value = nn.Linear(last, 1) if settings.dueling else None

    def calibrate(self, features: NDArray[Any], values: NDArray[Any]) -> None:
        """Centre the features on this sample's means, and scale up those of low variance."""
        if not self.settings.standardise:
            return
        ids, amounts = features.ravel(), values.ravel().astype(np.float64)
        shares, means, squares = (
            np.bincount(ids, weights, len(self.means)) / len(features)
            for weights in (amounts != 0, amounts, amounts**2)
        )
        spreads = np.sqrt(np.maximum(squares - means**2, 0))
        # Flags and rare features keep their scale, and so do constants, which centring removes.
        widened = (shares > 0.1) & (squares < 0.99 * shares) & (spreads > 1e-3)
        scales = np.where(widened, (0.7 / spreads.clip(min=1e-3)).clip(1, 8), 1)
        self.scales.copy_(torch.from_numpy(scales))
        self.means.copy_(torch.from_numpy(means * scales * (shares > 0.01)))

    def scaled(self, factor: float) -> Self:
        """A copy whose scores are these times `factor`."""
        network = copy.deepcopy(self)
        for head in filter(None, (network.actions, network.value)):
            for weights in head.parameters():
                weights.detach().mul_(factor)
        return network

    def read(
        self, features: NDArray[Any], values: NDArray[Any], legal: NDArray[Any]
    ) -> IndexedBatch:
        """Prepare a batch of observations for `forward`."""
        means, scales = self.means.cpu().float().numpy(), self.scales.cpu().float().numpy()
        present = Bags.from_padded(features, torch.tensor(values).float().numpy())
        present = present._replace(weights=present.weights * scales.take(present.rows))
        feature_ids, present = _renumbered(present, means != 0)
        allowed = legal >= 0
        actions = Bags.from_padded(legal, allowed.astype(np.float32))
        action_ids, actions = _renumbered(actions, np.zeros(self._action_count, np.bool_))
        return IndexedBatch(
            feature_parts=self.features.parts(feature_ids),
            features=present,
            means=means.take(feature_ids),
            action_parts=self.actions.parts(action_ids),
            actions=actions,
            allowed=allowed,
        )

    def forward(self, indexed: IndexedBatch) -> Tensor:
        """The value of each entry of `legal`, and `ILLEGAL_Q` for its padding."""
        hidden = self._hidden(indexed)
        allowed = torch.from_numpy(indexed.allowed).to(hidden.device)
        scores = self._advantages(indexed, hidden, allowed, padding=0)
        if self.value is not None:
            value = self.value(hidden)
            if self.settings.centre_advantages:
                counts = torch.from_numpy(np.maximum(indexed.actions.sizes, 1)[:, None]).to(value)
                value = value - scores.sum(dim=1, keepdim=True) / counts
            scores = scores + value
        return torch.where(allowed, scores, ILLEGAL_Q)

    def logits_and_values(self, indexed: IndexedBatch) -> tuple[Tensor, Tensor]:
        """A dueling network's A(s, a) and V(s)."""
        assert self.value is not None
        hidden = self._hidden(indexed)
        allowed = torch.from_numpy(indexed.allowed).to(hidden.device)
        logits = self._advantages(indexed, hidden, allowed, padding=ILLEGAL_Q)
        return logits, self.value(hidden)[:, 0]

    def _hidden(self, indexed: IndexedBatch) -> Tensor:
        vectors = indexed.feature_parts.sum(self.features.weight)
        means = torch.from_numpy(indexed.means).to(vectors)
        bias = torch.addmv(self.bias, vectors.T, means, alpha=-1)
        hidden = indexed.features.sum(vectors).add_(bias).relu_()
        for layer in self.layers:
            hidden = layer(hidden).relu_()
        return hidden

    def _advantages(
        self, indexed: IndexedBatch, hidden: Tensor, allowed: Tensor, padding: float
    ) -> Tensor:
        vectors = indexed.action_parts.sum(self.actions.weight)
        dots = indexed.actions.dots(functional.pad(hidden, (0, 1), value=1), vectors)
        return dots.new_full(allowed.shape, padding).masked_scatter(allowed, dots)


def _renumbered(bags: Bags, wanted: Flags) -> tuple[Integers, Bags]:
    """The distinct rows of the bags and of `wanted`, and the bags as places among those."""
    wanted[bags.rows] = True
    terms = np.flatnonzero(wanted)
    places = np.empty(len(wanted), np.int64)
    places[terms] = np.arange(len(terms))
    return terms, bags._replace(rows=places.take(bags.rows))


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

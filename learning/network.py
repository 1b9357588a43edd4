"""A Q-network that reads only the features present and scores only the legal actions."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from learning.settings import NetworkSettings
from sims.spec import Term, Vocabulary

ILLEGAL_Q = -1e4  # finite, as d3rlpy multiplies by a one-hot; -1e9 would swamp float32

_INITIAL_SPREAD = 0.05


class TermVectors(nn.Module):
    """A vector for each term: a row of its own, plus a shared row for each of its parts."""

    rows: Tensor
    present: Tensor

    def __init__(self, terms: Sequence[Term], width: int, share_parts: bool) -> None:
        super().__init__()
        shared: dict[str, int] = {}
        bags = [[own] for own in range(len(terms))]
        if share_parts:
            for bag, term in zip(bags, terms, strict=True):
                bag += [shared.setdefault(part, len(terms) + len(shared)) for part in term.parts]
        longest = max(map(len, bags))
        rows = torch.tensor([bag + [-1] * (longest - len(bag)) for bag in bags])
        self.register_buffer("rows", rows.clamp(min=0), persistent=False)
        self.register_buffer("present", (rows >= 0).float(), persistent=False)
        weight = torch.randn(len(terms) + len(shared), width) * _INITIAL_SPREAD
        # A variant that training never met then stands for its parts alone.
        weight[: len(terms)][self.present.sum(dim=1) > 1] = 0
        self.weight = nn.Parameter(weight)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The vectors of the distinct `ids`, and where each id's stands among them."""
        seen = torch.bincount(ids.flatten(), minlength=len(self.rows)) > 0
        distinct = seen.nonzero().squeeze(1)
        vectors = functional.embedding_bag(
            self.rows[distinct], self.weight, mode="sum", per_sample_weights=self.present[distinct]
        )
        return vectors, (seen.cumsum(0) - 1).take(ids)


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

    def forward(self, features: Tensor, values: Tensor, legal: Tensor) -> Tensor:
        """The value of each entry of `legal`, and `ILLEGAL_Q` for its padding."""
        vectors, places = self.features(features.long())
        summed = functional.embedding_bag(places, vectors, mode="sum", per_sample_weights=values)
        hidden = self.trunk(summed + self.bias)

        padding = legal < 0
        vectors, places = self.actions(legal.long().clamp(min=0))
        scores: Tensor = functional.linear(hidden, vectors[:, :-1], vectors[:, -1])
        scores = scores.gather(1, places)
        if self.value is not None:
            counts = (~padding).sum(dim=1, keepdim=True).clamp(min=1)
            mean = scores.masked_fill(padding, 0).sum(dim=1, keepdim=True) / counts
            scores = scores + (self.value(hidden) - mean)
        return scores.masked_fill(padding, ILLEGAL_Q)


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

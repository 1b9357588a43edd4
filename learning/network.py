"""What the learners know of a network: it scores the legal actions, and only those."""

import copy
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from arenalab.learning.layout import ILLEGAL_Q as ILLEGAL_Q
from arenalab.learning.settings import NetworkSettings
from arenalab.sims.simulator import Flags, Integers
from arenalab.sims.spec import Vocabulary


@dataclass(frozen=True)
class IndexedBatch:
    """Observations as a network has read them. Any network of the same shape can score them."""

    allowed: Flags
    """Which entries of `legal` are not padding."""


class QNetwork(nn.Module, ABC):
    """Q(s, a) = V(s) + A(s, a), less the mean of A(s, b) over the legal b if centred."""

    kind: ClassVar[str]
    """Its name in a model's file."""
    means: Tensor
    scales: Tensor
    value: nn.Linear | None

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        self.vocabulary, self.settings = vocabulary, settings.network()
        self.register_buffer("means", torch.zeros(len(vocabulary.features)))
        self.register_buffer("scales", torch.ones(len(vocabulary.features)))

    def forward(self, indexed: IndexedBatch) -> Tensor:
        """The value of each entry of `legal`, and `ILLEGAL_Q` for its padding."""
        advantages, hidden = self._advantages(indexed)
        allowed = torch.from_numpy(indexed.allowed).to(hidden.device)
        scores = advantages.new_zeros(allowed.shape).masked_scatter(allowed, advantages)
        if self.value is not None:
            value = self.value(hidden)
            if self.settings.centre_advantages:
                counts = allowed.sum(dim=1, keepdim=True).clamp(min=1)
                value = value - scores.sum(dim=1, keepdim=True) / counts
            scores = scores + value
        return torch.where(allowed, scores, ILLEGAL_Q)

    def logits_and_values(self, indexed: IndexedBatch) -> tuple[Tensor, Tensor]:
        """A dueling network's A(s, a) and V(s)."""
        assert self.value is not None
        advantages, hidden = self._advantages(indexed)
        allowed = torch.from_numpy(indexed.allowed).to(hidden.device)
        logits = advantages.new_full(allowed.shape, ILLEGAL_Q).masked_scatter(allowed, advantages)
        return logits, self.value(hidden)[:, 0]

    def scaled(self, factor: float) -> Self:
        """A copy whose scores are these times `factor`."""
        network = copy.deepcopy(self)
        value_head = network.value.parameters() if network.value is not None else ()
        for weights in (*network.action_heads(), *value_head):
            weights.detach().mul_(factor)
        return network

    @abstractmethod
    def read(
        self, features: NDArray[Any], values: NDArray[Any], legal: NDArray[Any]
    ) -> IndexedBatch:
        """Prepare a batch of observations for `forward`."""

    @abstractmethod
    def calibrate(self, features: NDArray[Any], values: NDArray[Any]) -> None:
        """Centre the features on this sample's means, and scale up those of low variance."""

    @abstractmethod
    def feature_tables(self) -> list[Tensor]:
        """The weights that have a row for each feature."""

    @abstractmethod
    def action_heads(self) -> list[Tensor]:
        """The last weights: scaling them all scales the advantages."""

    @abstractmethod
    def _advantages(self, indexed: IndexedBatch) -> tuple[Tensor, Tensor]:
        """The advantages of all the legal actions in one line, and the last hidden layer."""

    def _standardise(
        self,
        features: slice | Integers,
        shares: NDArray[Any],
        means: NDArray[Any],
        squares: NDArray[Any],
    ) -> None:
        """Set these features' scales by how often each is present, its mean and its mean square."""
        spreads = np.sqrt(np.maximum(squares - means**2, 0))
        # Flags and rare features keep their scale, and so do constants, which centring removes.
        widened = (shares > 0.1) & (squares < 0.99 * shares) & (spreads > 1e-3)
        scales = np.where(widened, (0.7 / spreads.clip(min=1e-3)).clip(1, 8), 1)
        self.scales[features] = torch.from_numpy(scales).to(self.scales)
        self.means[features] = torch.from_numpy(means * scales * (shares > 0.01)).to(self.means)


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

"""A `QNetwork` as a plain torch module, from observations to the scores of their legal actions."""

import warnings
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from arenalab._errors import InputError
from arenalab.learning.network import ILLEGAL_Q, QNetwork, TermVectors


class Scorer(nn.Module):
    """Maps (features, values, legal) to a score for each entry of `legal`, and -1e4 for padding.

    It also takes the three side by side in one row, as `D3rlpyEnv` shows them, given their
    `widths`. There the padding repeats the legal scores, as its places repeat the legal actions.
    """

    def __init__(self, network: QNetwork, widths: Sequence[int] = ()) -> None:
        super().__init__()
        self.network = network
        self.widths = list(widths)

    def forward(self, observations: Tensor | Sequence[Tensor]) -> Tensor:
        return self.score(observations)

    def score(self, observations: Tensor | Sequence[Tensor]) -> Tensor:
        """As calling the module, which a subclass may restrict."""
        if not isinstance(observations, Tensor):
            return self._score_parts(observations)
        if not torch.jit.is_tracing() and observations.shape[1] != sum(self.widths):  # type: ignore[attr-defined,no-untyped-call]
            raise InputError(
                f"This network reads rows of {sum(self.widths)} numbers, not "
                f"{observations.shape[1]}. Wrap an environment of its own scenario in D3rlpyEnv."
            )
        parts = torch.split(observations, self.widths, dim=1)
        scores = self._score_parts(parts)
        counts = (parts[2] >= 0).sum(dim=1, keepdim=True).clamp(min=1)
        return scores.gather(1, torch.arange(self.widths[2], device=scores.device) % counts)

    def _score_parts(self, parts: Sequence[Tensor]) -> Tensor:
        if torch.jit.is_tracing():  # type: ignore[attr-defined,no-untyped-call]
            return _traceable_scores(self.network, *parts)
        scores: Tensor = self.network(self.network.read(*(part.cpu().numpy() for part in parts)))
        return scores


def _traceable_scores(network: QNetwork, features: Tensor, values: Tensor, legal: Tensor) -> Tensor:
    """`QNetwork.forward` in torch alone. A trace would record its NumPy indexing as constants."""
    feature_vectors, action_vectors = map(_summed_vectors, (network.features, network.actions))
    ids, allowed = features.long(), legal >= 0
    amounts = values.float() * network.scales[ids]
    hidden = (feature_vectors[ids] * amounts[:, :, None]).sum(dim=1)
    hidden = (hidden + network.bias - network.means @ feature_vectors).relu()
    for layer in network.layers:
        hidden = layer(hidden).relu()
    vectors = action_vectors[legal.long().clamp(min=0)]
    scores = (vectors * functional.pad(hidden, (0, 1), value=1)[:, None]).sum(dim=2) * allowed
    if network.value is not None:
        if network.settings.centre_advantages:
            counts = allowed.sum(dim=1, keepdim=True).clamp(min=1)
            scores = scores - scores.sum(dim=1, keepdim=True) / counts
        scores = scores + network.value(hidden)
    return torch.where(allowed, scores, ILLEGAL_Q)


def _summed_vectors(table: TermVectors) -> Tensor:
    """Each term's vector, as a constant of the trace."""
    terms = np.arange(sum(kind == "term" for kind, _ in table.row_names))
    with warnings.catch_warnings(action="ignore", category=torch.jit.TracerWarning):  # type: ignore[attr-defined,call-overload]
        vectors = table.parts(terms).sum(table.weight.detach())
        return torch.tensor(vectors.cpu().numpy(), device=vectors.device)

"""A `QNetwork` as a plain torch module, from observations to the scores of their legal actions."""

import warnings
from collections.abc import Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from arenalab._errors import InputError
from arenalab.learning.frozen import FrozenNetwork
from arenalab.learning.network import QNetwork
from arenalab.learning.transitions import ObservationArrays


class SharedObservations(list[Tensor]):
    """The observations of one update, for networks that index them alike.

    d3rlpy has every network read them anew, and CQL scores them once for each of its two losses.
    Here each is done once.
    """

    def __init__(self, arrays: ObservationArrays) -> None:
        super().__init__(map(torch.from_numpy, arrays))
        self._arrays = arrays
        self._indexed: Any = None
        self._scores: dict[tuple[nn.Module, bool], Tensor] = {}

    def scored_by(self, network: QNetwork) -> Tensor:
        """The network's scores."""
        if self._indexed is None:
            self._indexed = network.read(*self._arrays)
        if (key := (network, torch.is_grad_enabled())) not in self._scores:
            self._scores[key] = network(self._indexed)
        return self._scores[key]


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
        if isinstance(observations, SharedObservations):
            return observations.scored_by(self.network)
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
            features, values, legal = parts
            traced: Tensor = _TracedNetwork(self.network).scores(
                features.long(), values.float(), legal.long()
            )
            return traced
        scores: Tensor = self.network(self.network.read(*(part.cpu().numpy() for part in parts)))
        return scores


class _TracedNetwork(FrozenNetwork):
    """The network's weights as constants of a trace."""

    def __init__(self, network: QNetwork) -> None:
        self._device = network.means.device
        with warnings.catch_warnings(action="ignore", category=torch.jit.TracerWarning):  # type: ignore[attr-defined,call-overload]
            weights = {name: w.cpu().numpy() for name, w in network.state_dict().items()}
            super().__init__(network.kind, network.vocabulary, dict(network.settings), weights)

    def _constant(self, array: NDArray[Any]) -> Tensor:
        kind = torch.float32 if array.dtype.kind == "f" else torch.int64
        return torch.tensor(array, dtype=kind, device=self._device)

    def _dense(self, features: Tensor, values: Tensor, count: int) -> Tensor:
        return values.new_zeros(values.shape[0], count).scatter_add(1, features, values)

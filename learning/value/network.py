"""The value network in torch. `csrc/include/value.h` describes it, and `network.c` runs it."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.value.network import (
    FRIENDS_INPUT,
    INPUT_UNIT,
    SHAPES,
    Network,
)
from arenalab.sims.battlegrounds.engine.value.traits import card_traits

_SPREADS = {"minion": 0.3, "seat": 0.08, "first": 0.2, "second": 0.12, "output": 0.05}
_TRAIT_SCALE = 0.25  # a card has several traits, which together should move no faster than its row


def untrained(patch: Patch, seed: int) -> Network:
    """Rows of cards start at zero, so that a card that is never met stays neutral."""
    network, generator = Network(patch), np.random.default_rng(seed)
    for name, spread in _SPREADS.items():
        network.layers[name][:] = generator.normal(0, spread, SHAPES[name])
    return network


class TrainableNetwork(nn.Module):
    """A minion's row is its own weights plus those of its traits, so like cards learn together."""

    def __init__(self, start: Network) -> None:
        super().__init__()
        self._patch = start.patch
        self._traits = torch.from_numpy(card_traits(start.patch)) * _TRAIT_SCALE
        self.layers = nn.ParameterDict({name: torch.tensor(start.layers[name]) for name in SHAPES})
        roles, _, width = SHAPES["minion_cards"]
        self.by_trait = nn.Parameter(torch.zeros(roles, self._traits.shape[1], width))

    def forward(self, examples: NDArray[np.void]) -> Tensor:
        """A row of `enum Output` for each example."""
        layers, (_, cards, minion_width) = self.layers, SHAPES["minion_cards"]
        minion_cards = self._layer("minion_cards").flatten(0, 1)
        held, present = examples["card_values"] != 0, examples["board"] != 0
        board, sizes = examples["board"][present].astype(np.int64), present.sum(axis=1)
        minions = _numbers(examples["minions"][present])

        seat = _sum_rows(
            layers["seat_cards"].flatten(0, 1),
            examples["card_rows"][held],
            held.sum(axis=1),
            _numbers(examples["card_values"][held]),
        ).addmm(_numbers(examples["seat"]), layers["seat"])
        first, context = torch.split(seat, [seat.shape[1] - minion_width, minion_width], dim=1)
        context = context + _sum_rows(minion_cards, board + 2 * cards, sizes)

        scales = torch.stack([torch.ones(len(board)), minions[:, FRIENDS_INPUT]], dim=1)
        rows = np.stack([board, board + cards], axis=1).ravel()
        units = _sum_rows(minion_cards, rows, np.full(len(board), 2), scales.ravel())
        owners = torch.from_numpy(np.repeat(np.arange(len(sizes)), sizes))
        units = (
            units.addmm_(minions, layers["minion"]).add_(context.index_select(0, owners)).relu_()
        )
        pooled = torch.zeros_like(context).index_add(0, owners, units)

        first = first.addmm(pooled, layers["first"], alpha=1 / present.shape[1]).relu_()
        second = layers["second_bias"].addmm(first, layers["second"]).relu_()
        outputs: Tensor = second @ layers["output"].T
        return outputs

    def export(self) -> Network:
        """The same function, for the search to run."""
        network = Network(self._patch)
        for name, layer in network.layers.items():
            layer[:] = self._layer(name).detach().numpy()
        return network

    def _layer(self, name: str) -> Tensor:
        own: Tensor = self.layers[name]
        return own + self._traits @ self.by_trait if name == "minion_cards" else own


def _numbers(inputs: NDArray[np.int16]) -> Tensor:
    return torch.from_numpy(np.multiply(inputs, 1 / INPUT_UNIT, dtype=np.float32))


def _sum_rows(
    table: Tensor,
    rows: NDArray[np.integer],
    counts: NDArray[np.integer],
    scales: Tensor | None = None,
) -> Tensor:
    """For each count, the sum of that many of the table's next `rows`."""
    offsets = torch.from_numpy(np.cumsum(counts) - counts)
    indices = torch.from_numpy(rows.astype(np.int64))
    return functional.embedding_bag(indices, table, offsets, mode="sum", per_sample_weights=scales)

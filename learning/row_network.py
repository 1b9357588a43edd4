"""A Q-network with a row for each monster and item, which scores an action on its targets."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from arenalab.learning.bags import Bags
from arenalab.learning.layout import RowLayout, dense_values
from arenalab.learning.network import IndexedBatch, QNetwork
from arenalab.learning.settings import NetworkSettings
from arenalab.sims.simulator import Integers
from arenalab.sims.spec import Vocabulary


@dataclass(frozen=True)
class _RowBatch(IndexedBatch):
    general: NDArray[np.float32]
    """The standardised features that are in no row."""
    rows: list[NDArray[np.float32]]
    """For each kind, the standardised rows that are in use."""
    pools: list[Bags]
    """For each kind, the rows of each observation."""
    terms: Bags
    """For each legal action: its verb, its observation and its targets, as lines of one table."""
    verbs: Bags
    """The verb of each legal action."""
    direct: Integers
    """The place of each legal action in a table of observations by verbs."""


class RowNetwork(QNetwork):
    """All rows of a kind share their weights, so their order does not matter.

        row     = relu(layer of its kind (its features))
        state   = layers(the general features, the sum of the rows of each kind)
        joint   = relu(verb + context(state) + the sum of target layer(row) over its targets)
        A(s, a) = readout of the verb . joint + direct(state)[verb]

    Only the rows in use and the legal actions are computed.
    """

    kind = "rows"

    def __init__(self, vocabulary: Vocabulary, settings: NetworkSettings) -> None:
        super().__init__(vocabulary, settings)
        self.layout = layout = RowLayout.of(vocabulary)
        width, last, verbs = settings.row_width, settings.hidden[-1], int(layout.verbs.max()) + 1
        self.rows = nn.ModuleList(nn.Linear(block.width, width) for block in layout.blocks)
        self.general = nn.Linear(len(layout.general), settings.hidden[0])
        self.pooled = nn.Linear(len(layout.blocks) * width, settings.hidden[0], bias=False)
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise(settings.hidden))
        self.context = nn.Linear(last, width, bias=False)
        self.targets = nn.ModuleList(nn.Linear(width, width, bias=False) for _ in layout.blocks)
        self.verbs = nn.Parameter(torch.zeros(verbs, width))
        self.readouts = nn.Parameter(torch.randn(verbs, width) / width**0.5)
        self.direct = nn.Linear(last, verbs)
        self.value = nn.Linear(last, 1) if settings.dueling else None

    def calibrate(self, features: NDArray[Any], values: NDArray[Any]) -> None:
        if not self.settings.standardise:
            return
        dense = dense_values(features, values, len(self.means))
        samples = [(self.layout.general, dense[:, self.layout.general])]
        for block in self.layout.blocks:
            rows = block.of(dense)
            # A kind's first row holds the scales of them all.
            samples.append((block.start + np.arange(block.width), rows[rows[:, :, 0] != 0]))
        for columns, sample in samples:
            if len(sample):
                moments = (sample != 0, sample, sample**2)
                self._standardise(columns, *(each.mean(axis=0, dtype=float) for each in moments))

    def feature_tables(self) -> list[Tensor]:
        return [layer.get_parameter("weight").T for layer in (self.general, *self.rows)]

    def action_heads(self) -> list[Tensor]:
        return [self.readouts, *self.direct.parameters()]

    def read(
        self, features: NDArray[Any], values: NDArray[Any], legal: NDArray[Any]
    ) -> IndexedBatch:
        layout, size, verb_count = self.layout, len(legal), len(self.verbs)
        means, scales = self.means.cpu().float().numpy(), self.scales.cpu().float().numpy()
        dense = dense_values(features, values, len(means))
        allowed = legal >= 0
        entries = np.flatnonzero(allowed)
        owners, actions = entries // legal.shape[1], legal.take(entries).astype(np.int64)
        verbs = layout.verbs.take(actions)

        rows, pools, terms, lines = [], [], [verbs, verb_count + owners], verb_count + size
        for block, targets in zip(layout.blocks, layout.targets, strict=True):
            table, columns = block.of(dense), slice(block.start, block.start + block.width)
            used = table[:, :, 0] != 0
            rows.append(table[used] * scales[columns] - means[columns])
            count, totals = len(rows[-1]), used.ravel().cumsum()
            starts = np.append(0, totals[block.count - 1 :: block.count])
            pools.append(Bags(np.arange(count), np.full(count, block.count**-0.5, "f"), starts))
            target = targets.take(actions)
            places = owners * block.count + target
            terms.append(
                np.where((target >= 0) & used.take(places), lines + totals[places] - 1, -1)
            )
            lines += count
        padded = np.stack(terms, axis=1)
        general = layout.general
        return _RowBatch(
            allowed=allowed,
            general=dense.take(general, 1) * scales[general] - means[general],
            rows=rows,
            pools=pools,
            terms=Bags.from_padded(padded, (padded >= 0).astype(np.float32)),
            verbs=Bags(verbs, np.ones(len(verbs), np.float32), np.arange(len(verbs) + 1)),
            direct=owners * verb_count + verbs,
        )

    def _advantages(self, indexed: IndexedBatch) -> tuple[Tensor, Tensor]:
        assert isinstance(indexed, _RowBatch)
        rows = [
            layer(torch.from_numpy(given).to(self.verbs)).relu_()
            for layer, given in zip(self.rows, indexed.rows, strict=True)
        ]
        pooled = torch.cat(
            [pool.sum(kind) for pool, kind in zip(indexed.pools, rows, strict=True)], 1
        )
        general = self.general(torch.from_numpy(indexed.general).to(self.verbs))
        hidden = torch.addmm(general, pooled, self.pooled.weight.T).relu_()
        for layer in self.layers:
            hidden = layer(hidden).relu_()
        targets = [layer(kind) for layer, kind in zip(self.targets, rows, strict=True)]
        joint = indexed.terms.sum(torch.cat([self.verbs, self.context(hidden), *targets])).relu_()
        places = torch.from_numpy(indexed.direct).to(hidden.device)
        direct = self.direct(hidden).view(-1).gather(0, places)
        return indexed.verbs.dots(joint, self.readouts) + direct, hidden

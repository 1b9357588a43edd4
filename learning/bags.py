"""Weighted sums of a table's rows: the product of a sparse matrix and a dense one."""

from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sims.simulator import Integers


class Bags(NamedTuple):
    """Bag i holds the next `sizes[i]` of `rows`, each with its weight."""

    rows: Integers
    weights: NDArray[np.float32]
    sizes: Integers

    @classmethod
    def from_padded(cls, rows: NDArray[Any], weights: NDArray[np.float32]) -> Self:
        """A bag for each line of these arrays, without the entries whose weight is 0."""
        present = weights != 0
        return cls(rows[present].astype(np.int64), weights[present], present.sum(axis=1))

    def sum(self, table: Tensor) -> Tensor:
        """A line for each bag, differentiable in `table`."""
        if table.requires_grad and torch.is_grad_enabled():
            summed: Tensor = _Sum.apply(table, self)  # type: ignore[no-untyped-call]
            return summed
        device = table.device
        return torch.embedding_bag(
            table,
            torch.from_numpy(self.rows).to(device),
            torch.from_numpy(self.sizes.cumsum() - self.sizes).to(device),
            per_sample_weights=torch.from_numpy(self.weights).to(device, table.dtype),
        )[0]

    def transposed(self, table_rows: int) -> "Bags":
        """For each row of the table, the bags that hold it."""
        # NumPy sorts 16-bit keys by radix, several times faster than wider ones.
        order = self.rows.astype(np.min_scalar_type(table_rows)).argsort(kind="stable")
        owners = np.repeat(np.arange(len(self.sizes)), self.sizes)
        return Bags(owners[order], self.weights[order], np.bincount(self.rows, None, table_rows))


class _Sum(torch.autograd.Function):
    """The gradient is a sum over the transposed bags, which beats torch's own backward pass."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, bags: Bags) -> Tensor:
        ctx.bags, ctx.table_rows = bags, len(table)
        return bags.sum(table.detach())

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.bags.transposed(ctx.table_rows).sum(gradient.contiguous()), None

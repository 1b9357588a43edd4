"""Products of a sparse matrix with dense ones, with gradients that stay sparse."""

import warnings
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from arenalab.sims.simulator import Integers

with warnings.catch_warnings(action="ignore"):
    # Torch calls this layout a beta once in a process, and users can do nothing about that.
    torch.ones(1, 1).to_sparse_csr()


class Bags(NamedTuple):
    """Bag i holds the next `sizes[i]` of `rows`, each with its weight."""

    rows: Integers
    weights: NDArray[np.float32]
    sizes: Integers

    @classmethod
    def from_padded(cls, rows: NDArray[Any], weights: NDArray[np.float32]) -> Self:
        """A bag for each line of these arrays, without the entries whose weight is 0."""
        places = np.flatnonzero(weights != 0)
        starts = np.searchsorted(places, np.arange(len(rows) + 1) * rows.shape[1])
        return cls(rows.take(places).astype(np.int64), weights.take(places), np.diff(starts))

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

    def dots(self, lines: Tensor, table: Tensor) -> Tensor:
        """For each entry, its row of `table` times its bag's line of `lines`. Ignores `weights`."""
        if table.requires_grad and torch.is_grad_enabled():
            products: Tensor = _Dots.apply(lines, table, self)  # type: ignore[no-untyped-call]
            return products
        rows = torch.from_numpy(self.rows)
        # Only the CPU's sparse kernel takes unsorted rows, and not more than a full matrix of them.
        if not table.is_cpu or len(rows) > len(lines) * len(table):
            return (lines @ table.T)[torch.from_numpy(self._owners()), rows]
        pattern = torch.sparse_csr_tensor(
            torch.from_numpy(np.concatenate([[0], self.sizes.cumsum()])),
            rows,
            table.new_zeros(len(self.rows)),
            (len(lines), len(table)),
            check_invariants=False,
        )
        sampled: Tensor = torch.sparse.sampled_addmm(pattern, lines, table.T, beta=0)
        return sampled.values()

    def transposed(self, table_rows: int) -> "Bags":
        """For each row of the table, the bags that hold it."""
        # NumPy sorts 16-bit keys by radix, several times faster than wider ones.
        order = self.rows.astype(np.min_scalar_type(table_rows)).argsort(kind="stable")
        sizes = np.bincount(self.rows, minlength=table_rows)
        return Bags(self._owners()[order], self.weights[order], sizes)

    def _owners(self) -> Integers:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


class _Sum(torch.autograd.Function):
    """The gradient is a sum over the transposed bags, which beats torch's own backward pass."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, bags: Bags) -> Tensor:
        ctx.bags, ctx.table_rows = bags, len(table)
        return bags.sum(table.detach())

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.bags.transposed(ctx.table_rows).sum(gradient.contiguous()), None


class _Dots(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, lines: Tensor, table: Tensor, bags: Bags) -> Tensor:
        ctx.bags = bags
        ctx.save_for_backward(lines, table)
        return bags.dots(lines.detach(), table.detach())

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        lines, table = (tensor.detach() for tensor in ctx.saved_tensors)
        bags = ctx.bags._replace(weights=gradient.cpu().numpy())
        return bags.sum(table), bags.transposed(len(table)).sum(lines), None

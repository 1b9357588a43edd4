"""Products of a sparse matrix with dense ones, with gradients that stay sparse."""

import warnings
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from arenalab.sims.simulator import Integers

with warnings.catch_warnings(action="ignore"):
    # Torch calls this layout a beta once in a process, and users can do nothing about that.
    torch.ones(1, 1).to_sparse_csr()

_SMALL_PRODUCT = 1 << 14  # up to this many numbers, a whole product is cheaper than a sparse call


class Bags(NamedTuple):
    """Bag i holds `rows[starts[i] : starts[i + 1]]`, each with its weight."""

    rows: Integers
    weights: NDArray[np.float32]
    starts: Integers

    @classmethod
    def from_padded(cls, rows: NDArray[Any], weights: NDArray[np.float32]) -> Self:
        """A bag for each line of these arrays, without the entries whose weight is 0."""
        places = (weights != 0).ravel().nonzero()[0]
        starts = places.searchsorted(np.arange(len(rows) + 1) * rows.shape[1])
        return cls(rows.take(places).astype(np.int64), weights.take(places), starts)

    @property
    def sizes(self) -> Integers:
        """The number of entries in each bag."""
        return self.starts[1:] - self.starts[:-1]

    def sum(self, table: Tensor) -> Tensor:
        """A line for each bag, differentiable in `table`."""
        if table.requires_grad and torch.is_grad_enabled():
            summed: Tensor = _Sum.apply(table, self)  # type: ignore[no-untyped-call]
            return summed
        rows, weights, starts = map(torch.from_numpy, self)
        if not table.is_cpu or table.dtype != weights.dtype:
            rows, weights, starts = (
                rows.to(table.device),
                weights.to(table),
                starts.to(table.device),
            )
        return torch.embedding_bag(
            table, rows, starts, per_sample_weights=weights, include_last_offset=True
        )[0]

    def dots(self, lines: Tensor, table: Tensor) -> Tensor:
        """For each entry, its row of `table` times its bag's line of `lines`. Ignores `weights`."""
        shape = lines.shape[0], table.shape[0]
        # The sparse kernel refuses more entries than a full matrix has.
        if table.is_cpu and shape[0] * shape[1] <= max(_SMALL_PRODUCT, len(self.rows)):
            return self._dense_dots(lines, table)
        if table.requires_grad and torch.is_grad_enabled():
            products: Tensor = _Dots.apply(lines, table, self)  # type: ignore[no-untyped-call]
            return products
        if not table.is_cpu:  # only the CPU's sparse kernel takes unsorted rows
            return self._dense_dots(lines, table)
        pattern = torch.sparse_csr_tensor(
            torch.from_numpy(self.starts),
            torch.from_numpy(self.rows),
            table.new_zeros(len(self.rows)),
            shape,
            check_invariants=False,
        )
        sampled: Tensor = torch.sparse.sampled_addmm(pattern, lines, table.T, beta=0)
        return sampled.values()

    def reweighted(self, weights: NDArray[np.float32]) -> "Bags":
        """These bags with other weights, without the entries whose weight is now 0."""
        places = (weights != 0).nonzero()[0]
        return Bags(self.rows.take(places), weights.take(places), places.searchsorted(self.starts))

    def transposed(self, table_rows: int) -> "Bags":
        """For each row of the table, the bags that hold it."""
        # NumPy sorts 16-bit keys by radix, several times faster than wider ones.
        order = self.rows.astype(np.min_scalar_type(table_rows)).argsort(kind="stable")
        starts = np.zeros(table_rows + 1, np.int64)
        np.bincount(self.rows, minlength=table_rows).cumsum(out=starts[1:])
        return Bags(self._owners().take(order), self.weights.take(order), starts)

    def _owners(self) -> Integers:
        return np.arange(len(self.starts) - 1).repeat(self.sizes)

    def _dense_dots(self, lines: Tensor, table: Tensor) -> Tensor:
        places = torch.from_numpy(self._owners() * table.shape[0] + self.rows).to(table.device)
        return functional.linear(lines, table).view(-1).index_select(0, places)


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
        # Q-learning's loss reaches one action of each observation, so most entries drop out.
        bags = ctx.bags.reweighted(gradient.cpu().numpy())
        return bags.sum(table), bags.transposed(len(table)).sum(lines), None

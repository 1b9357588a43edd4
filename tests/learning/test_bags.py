import numpy as np
import pytest
import torch

from arenalab.learning.bags import Bags


@pytest.mark.parametrize("table_rows", [1, 9, 256, 70_000])
def test_sums_and_gradients_are_those_of_plain_indexing(table_rows):
    rng = np.random.default_rng(0)
    rows = rng.integers(table_rows, size=(40, 3))
    weights = rng.choice([0, 0, 1, -0.5], size=rows.shape).astype(np.float32)
    table = torch.tensor(rng.normal(size=(table_rows, 4)), requires_grad=True)
    upstream = torch.tensor(rng.normal(size=(40, 4)))
    ours = Bags.from_padded(rows, weights).sum(table)
    plain = (table[torch.tensor(rows)] * torch.tensor(weights)[..., None]).sum(dim=1)
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(
        *(torch.autograd.grad(one, table, upstream) for one in (ours, plain))
    )


@pytest.mark.parametrize("table_rows", [1, 9, 900])
def test_dot_products_and_gradients_are_those_of_plain_indexing(table_rows):
    rng = np.random.default_rng(0)
    rows, present = rng.integers(table_rows, size=(40, 3)), rng.random((40, 3)) < 0.5
    lines, table = (
        torch.tensor(rng.normal(size=(n, 4)), requires_grad=True) for n in (40, table_rows)
    )
    upstream = torch.tensor(rng.choice([0, 0, 1, -0.5], size=present.sum()))
    ours = Bags.from_padded(rows, present.astype(np.float32)).dots(lines, table)
    plain = (lines @ table.T).gather(1, torch.tensor(rows))[torch.tensor(present)]
    torch.testing.assert_close(ours, plain)
    gradients = (torch.autograd.grad(one, (lines, table), upstream) for one in (ours, plain))
    torch.testing.assert_close(*gradients)

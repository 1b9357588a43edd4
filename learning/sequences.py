"""Whole episodes and windows of them, for learners with a memory."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from arenalab.learning.module_play import as_tensors
from arenalab.learning.transitions import Transitions
from arenalab.sims.simulator import Integers


class SequenceBatch(NamedTuple):
    """Tensors of sequences by steps. Shorter sequences are padded at the end."""

    observations: tuple[Tensor, ...]
    """The features, their values and the legal action ids. Padding repeats the last step's."""
    choices: Tensor
    """The place of the logged action in `legal`."""
    actions: Tensor
    """Its id."""
    last_actions: Tensor
    """The id of the action before it, even before the window, or -1 at the episode's start."""
    rewards: Tensor
    returns_to_go: Tensor
    """The sum of the rewards from this step to the end of the episode, even past the window."""
    timesteps: Tensor
    """The actions taken before this one in its episode."""
    terminated: Tensor
    """Whether this step truly ended the episode, and was not merely truncated."""
    mask: Tensor
    """False for padding, which has no reward or return."""


def cut_sequences(
    table: Transitions,
    firsts: Integers,
    starts: Integers,
    ends: Integers,
    length: int,
    discount: float,
) -> SequenceBatch:
    """From each row of `starts`, in an episode whose first and last rows are these."""
    rows = starts[:, None] + np.arange(length)
    mask = rows < ends[:, None]
    rows = np.minimum(rows, ends[:, None] - 1)
    rest = starts[:, None] + np.arange(max(length, *(ends - starts)))
    to_go = np.where(rest < ends[:, None], table.rewards.take(rest, mode="clip"), np.float32(0))
    for step in reversed(range(to_go.shape[1] - 1)):
        to_go[:, step] += discount * to_go[:, step + 1]
    seen = table.observations_at(rows)
    actions, before = (
        table.legal[at, table.choices[at]].astype(np.int64) for at in (rows, rows - 1)
    )
    columns = (
        table.choices[rows],
        actions,
        np.where(rows > firsts[:, None], before, -1),
        table.rewards[rows] * mask,
        to_go[:, :length].copy(),
        rows - firsts[:, None],
        table.terminated[rows + 1] & mask,
        mask,
    )
    return SequenceBatch(as_tensors(seen), *map(torch.from_numpy, columns))

"""Keeping only the episodes that went best, which makes cloning into filtered cloning."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from arenalab.learning.logs import only
from arenalab.sims.episodes import Episodes
from arenalab.sims.simulator import Flags


def are_best(summaries: pa.Table, share: float) -> Flags:
    """Whether each episode's return is in the top `share` against its opponent, ties included.

    One threshold for all would keep only the fights against the weakest monsters.
    """
    opponents, returns = (summaries[name].to_numpy() for name in ("opponent", "total_reward"))
    kept = np.zeros(len(returns), np.bool_)
    for opponent in set(opponents):
        met = opponents == opponent
        kept[met] = returns[met] >= np.quantile(returns[met], 1 - share)
    return kept


def flagged(chunks: Iterable[Episodes], kept: Flags) -> Iterator[Episodes]:
    """The chunks without the episodes whose flag, in one list for all chunks, is not set."""
    first = 0
    for chunk in chunks:
        yield only(chunk, kept[first : first + len(chunk.summaries)])
        first += len(chunk.summaries)

"""Keeping only the episodes that went best, which makes cloning into filtered cloning."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from arenalab.learning.logs import only, without_engine_errors
from arenalab.sims.episodes import Episodes


def best_episodes(episodes: Iterable[Episodes], share: float) -> Iterable[Episodes]:
    """Those whose return is in the top `share` against their opponent, ties included.

    One threshold for all would keep only the fights against the weakest monsters.
    """
    if share == 1 or not (chunks := list(map(without_engine_errors, episodes))):
        return episodes
    summaries = pa.concat_tables(chunk.summaries for chunk in chunks)
    opponents, returns = (summaries[name].to_numpy() for name in ("opponent", "total_reward"))
    kept = np.zeros(len(returns), np.bool_)
    for opponent in set(opponents):
        met = opponents == opponent
        kept[met] = returns[met] >= np.quantile(returns[met], 1 - share)
    ends = np.cumsum([len(chunk.summaries) for chunk in chunks])
    return list(map(only, chunks, np.split(kept, ends[:-1])))

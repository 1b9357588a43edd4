"""The network's places, moved to a lobby of equals.

A network that learned among weaker players expects to beat them from any position. Among equals,
the players who are left outlast half of the others on average. So on each turn one offset to the
network's logit is chosen that makes this true of the typical boards. Deaths stay as counted.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.battle import Tally
from arenalab.sims.battlegrounds.engine.lines import Futures, sample_futures
from arenalab.sims.battlegrounds.engine.opponents import opponent_pool, typical_opponents
from arenalab.sims.battlegrounds.engine.rivals import seated
from arenalab.sims.battlegrounds.engine.search import Search
from arenalab.sims.battlegrounds.engine.value.network import Network

_BATTLES_A_BOARD = 16
_OFFSETS = np.linspace(-6, 6, 61)
_NEARLY_NOTHING = 1e-4


def calibrated_places(futures: Futures, network: Network, turn: int) -> NDArray[np.float64]:
    shares = _shares(futures, _offset(network, max(turn, 1)))
    players = futures["players"].astype(np.float64)
    return players - (players - 1) * shares


@lru_cache(64)
def _offset(network: Network, turn: int) -> float:
    pool = opponent_pool(network.patch, True)
    searches = [
        Search(seated(warband, turn), None, seed, _BATTLES_A_BOARD, opponents=pool)
        for seed, warband in enumerate(typical_opponents(network.patch, turn))
    ]
    typical = np.concatenate([sample_futures(search, network, (), 1, None) for search in searches])
    means = [_shares(typical, offset).mean() for offset in _OFFSETS]
    return float(np.interp(0.5, means, _OFFSETS))


def _shares(futures: Futures, offset: float) -> NDArray[np.float64]:
    """Of the other players, the share that is outlasted in each future."""
    players, tally = futures["players"], Tally(*futures["tally"].T)
    share = (players - futures["place"]) / (players - 1)
    won = (players == 2) * tally.lethal_wins / tally.battles
    going_on = np.maximum(1 - won - tally.lethal_losses / tally.battles, _NEARLY_NOTHING)
    later = np.clip((share - won) / going_on, _NEARLY_NOTHING, 1 - _NEARLY_NOTHING)
    moved = later / (later + (1 - later) * np.exp(-offset))
    shares: NDArray[np.float64] = np.clip(share + going_on * (moved - later), 0, 1)
    return np.where(going_on > _NEARLY_NOTHING, shares, share)

"""Elo ratings of value networks, from lobbies that they share.

A place among weak scripts cannot get better than first. A rating keeps rising, since each network
is also measured against the rungs just below it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.lobby import Lobby
from arenalab.sims.battlegrounds.engine.sizes import MAX_SEATS
from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.engine.value.self_play import Entrant, Table
from arenalab.sims.intervals import Z_95

_RESAMPLES, _ITERATIONS = 200, 300
_PRIOR_WINS = 0.5  # for each side of each pair, so that a clean sweep has a finite rating


class Rating(NamedTuple):
    """Of one rung."""

    mean_place: float
    elo: float
    """Above the first rung. A lead of 100 outlasts the other player in 64% of lobbies."""
    elo_margin: float
    """Half of its 95% interval, over lobbies."""


def rate(rungs: Sequence[Network], seeds: range) -> list[Rating]:
    """Play a lobby for each seed, in which up to eight rungs take the seats in turn."""
    table, count = Table(rungs[0].patch), len(rungs)
    sitters = (np.arange(len(seeds))[:, None] + np.arange(MAX_SEATS)) % count
    places = np.zeros_like(sitters)
    for row, seed in enumerate(seeds):
        lobby = Lobby(seed, patch=rungs[0].patch)
        table.play(lobby, [Entrant(rungs[rung]) for rung in sitters[row]], seed)
        places[row] = [seat.place for seat in lobby.seats]
    sits, outlasts = np.eye(count)[sitters], places[:, :, None] < places[:, None, :]
    wins = sits.transpose(0, 2, 1) @ outlasts @ sits
    draws = np.random.default_rng(0).multinomial(
        len(seeds), np.full(len(seeds), 1 / len(seeds)), _RESAMPLES
    )
    elos = elo_ratings(wins.sum(axis=0))
    spreads = elo_ratings(np.tensordot(draws, wins, 1)).std(axis=0)
    return [
        Rating(float(places[sitters == rung].mean()), float(elos[rung]), Z_95 * float(spread))
        for rung, spread in enumerate(spreads)
    ]


def elo_ratings(wins: NDArray[np.float64]) -> NDArray[np.float64]:
    """Bradley and Terry's model, by Zermelo's iteration. `wins[..., i, j]` are i's over j."""
    wins = (wins + _PRIOR_WINS) * (1 - np.eye(wins.shape[-1]))
    games, strengths = wins + wins.swapaxes(-1, -2), np.ones(wins.shape[:-1])
    for _ in range(_ITERATIONS):
        pairs = strengths[..., :, None] + strengths[..., None, :]
        strengths = wins.sum(axis=-1) / (games / pairs).sum(axis=-1)
    return 400 * np.log10(strengths / strengths[..., :1])

"""The odds of the battle that follows a line of moves, averaged over its random outcomes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from math import sqrt

import numpy as np

from arenalab.sims.battlegrounds.advice.odds.odds import Odds, odds_of
from arenalab.sims.battlegrounds.engine.battle import Matchup, Tally
from arenalab.sims.battlegrounds.engine.lobby import Action, Bot, Seat
from arenalab.sims.battlegrounds.engine.opponents import typical_opponents
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.intervals import Z_95
from arenalab.sims.seeds import named_seed

_FUTURES, _BATTLES_A_FUTURE = 128, 32


def reseeded(seat: Seat, seed: int) -> Seat:
    """The same seat in a copy of its lobby."""
    lobby = seat.lobby.copy()
    lobby.reseed(seed)
    return lobby.seats[seat.index]


def odds_after(start: Seat, moves: Sequence[Action], known: Warband | None, seed: int) -> Odds:
    """Where the moves do not end the turn, the scripted expert plays the rest of it."""
    lobby = start.lobby
    opponents = [known] if known else typical_opponents(lobby.patch, lobby.turn)
    tallies = []
    for future in range(_FUTURES):
        draws = named_seed(seed, "future", future)
        seat = reseeded(start, draws)
        for move in takewhile(seat.is_legal, moves):  # other draws may make a move illegal
            seat.apply(move)
        if not seat.ready:
            seat.play_turn_as(Bot.EXPERT)
        matchup = Matchup(seat, [opponents[future % len(opponents)]], lobby.tribes)
        tallies.append(matchup.simulate(_BATTLES_A_FUTURE, draws))
    return _pooled(tallies)


def _pooled(tallies: list[Tally]) -> Odds:
    """Battles within one future are correlated, so intervals cover the spread between futures."""
    odds = odds_of(Tally(*map(sum, zip(*tallies, strict=True))))
    parts = [odds_of(tally) for tally in tallies]
    intervals = {}
    for name, (low, high) in odds.intervals.items():
        mean = getattr(odds, name)
        half = (
            Z_95 * float(np.std([getattr(part, name) for part in parts], ddof=1)) / sqrt(len(parts))
        )
        ceiling = mean + half if name.startswith("damage") else min(mean + half, 1.0)
        intervals[name] = min(low, max(mean - half, 0.0)), max(high, ceiling)
    return replace(odds, intervals=intervals)

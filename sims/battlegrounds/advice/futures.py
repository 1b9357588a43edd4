"""What comes of a line of moves, averaged over the luck of the turn and of its battle."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.advice.calibration import calibrated_places
from arenalab.sims.battlegrounds.advice.odds.odds import Odds, odds_of
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.battle import Tally
from arenalab.sims.battlegrounds.engine.lines import (
    Moves,
    after,
    is_certain,
    is_too_early_for_power,
    look_ahead,
    sample_futures,
    without_power,
)
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, Seat
from arenalab.sims.battlegrounds.engine.opponents import opponent_pool
from arenalab.sims.battlegrounds.engine.rivals import OpponentPool
from arenalab.sims.battlegrounds.engine.search import Search
from arenalab.sims.battlegrounds.engine.value.network import Network, fitted_network
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.intervals import margin
from arenalab.sims.seeds import named_seed

Samples = NDArray[np.float64]
"""One figure for each future."""

NETWORK_ERROR = 0.1
"""The least difference in places on which the network is trusted. No sampling removes it."""

END_TURN, FREEZE = Action(Kind.END_TURN), Action(Kind.FREEZE)

_WEIGHT_OF_DEATH, _WEIGHT_OF_DAMAGE = 4, 0.02  # beside 1 for a loss
_BATTLES_A_FUTURE, _BATTLES_TO_LINE_UP = 32, 4500
_FUTURES_OF_A_GLANCE, _BATTLES_OF_A_GLANCE = 12, 32
_TURNS_AHEAD, _FEWEST_TURNS_AHEAD, _USUAL_LAST_TURN = 6, 4, 15
_MOST_DEATHS_TO_LOOK_AHEAD = 0.02


class Draft(NamedTuple):
    """A line before its order of battle is chosen. No move but the last has a random result."""

    moves: Moves
    ends_turn: bool
    """False if the last move has one."""


class Outlook(NamedTuple):
    """A line's futures. Those of two lines with the same number had the same luck."""

    places: Samples
    tallies: NDArray[np.int64]

    def mean_of(self, name: str) -> Samples:
        """A field of `Tally`, per battle."""
        means: Samples = self.tallies[:, Tally._fields.index(name)] / self.tallies[:, 0]
        return means

    @property
    def place(self) -> float:
        return float(self.places.mean())

    @property
    def deaths(self) -> Samples:
        return self.mean_of("lethal_losses")

    @property
    def safety(self) -> Samples:
        """Wins less losses. Death counts far more, and damage decides between sure losses."""
        results = self.mean_of("wins") - self.mean_of("losses")
        damage = self.mean_of("damage_taken")
        return results - _WEIGHT_OF_DEATH * self.deaths - _WEIGHT_OF_DAMAGE * damage

    @property
    def merit(self) -> float:
        """Minus the place, with the network's error credited to a line that is sure to win."""
        return NETWORK_ERROR * float(self.safety.mean()) / 2 - self.place

    def odds(self) -> Odds:
        """Battles within a future are correlated, so intervals cover the spread between futures."""
        odds = odds_of(Tally(*map(int, self.tallies.sum(axis=0))))
        counts = {"win": "wins", "tie": "ties", "loss": "losses"}
        counts |= {"lethal_win": "lethal_wins", "lethal_loss": "lethal_losses"}
        intervals = {}
        for name, (low, high) in odds.intervals.items():
            mean, half = getattr(odds, name), margin(self.mean_of(counts.get(name, name)))
            ceiling = min(mean + half, 1.0) if name in counts else mean + half
            intervals[name] = min(low, max(mean - half, 0.0)), max(high, ceiling)
        return replace(odds, intervals=intervals)


def clearly_above(first: Samples, second: Samples, by: float = 0) -> bool:
    """Whether the first mean is higher by more than both this and the sampling error."""
    gains = first - second
    return float(gains.mean()) > max(by, margin(gains))


@dataclass
class Judge:
    """Searches and samples from one position, with the same luck for every line."""

    seat: Seat
    seed: int
    effort: float = 1
    """Scales the budgets of battles."""
    opponent: Warband | None = None
    """The coming one, if known."""
    opponents: OpponentPool | None = None
    """None stands for the typical boards, as `odds` has them."""
    network: Network | None = None
    """None stands for the one in the package."""
    _glances: dict[Draft, Outlook] = field(default_factory=dict, init=False)
    _yardsticks: dict[int, float | None] = field(default_factory=dict, init=False)

    def scaled(self, count: int, least: int = 1) -> int:
        return max(least, round(count * self.effort))

    def outlook(
        self, moves: Moves, futures: int, battles: int, purpose: str, order: Warband | None = None
    ) -> Outlook:
        """The network plays whatever the moves leave of the turn. A purpose has its own luck."""
        seat, kinds = self.seat, {move.kind for move in moves}
        if is_too_early_for_power(seat) and not kinds & {Kind.POWER, Kind.END_TURN}:
            seat = without_power(seat)
        search = self._search(seat, battles, purpose)
        sampled = sample_futures(search, self._network(), moves, futures, order)
        places = calibrated_places(sampled, self._network(), seat.lobby.turn)
        return Outlook(places, sampled["tally"])

    def looking_ahead(self, moves: Moves, futures: int) -> Samples | None:
        """Places that count what later turns make of a line. None where death or the end is near.

        The network's own play is the yardstick, and keeps the place that it has without this.
        """
        turns = min(_TURNS_AHEAD, _USUAL_LAST_TURN - self.seat.lobby.turn)
        if turns < _FEWEST_TURNS_AHEAD:
            return None
        search, network = self._search(self.seat, 0, "ahead"), self._network()
        if futures not in self._yardsticks:
            own = self.outlook((), futures, _BATTLES_OF_A_GLANCE, "ahead")
            later = look_ahead(search, network, (), turns, futures)
            is_safe = own.deaths.mean() <= _MOST_DEATHS_TO_LOOK_AHEAD
            self._yardsticks[futures] = own.place - float(later.mean()) if is_safe else None
        if (shift := self._yardsticks[futures]) is None:
            return None
        places = look_ahead(search, network, moves, turns, futures) + shift
        mean = float(places.mean())
        players = self.seat.lobby.players_left
        return places + min(max(mean, 1), players if players > 1 else sizes.MAX_SEATS) - mean

    def lined_up(self, moves: Moves) -> Warband | None:
        """The minions so far in a good order of battle. None if the moves end the turn."""
        seat = after(self.seat)
        for move in takewhile(seat.is_legal, moves):
            seat.apply(move)
        if seat.ready:
            return None
        search = self._search(seat, self.scaled(_BATTLES_TO_LINE_UP), "order")
        return seat.reordered(search.order())

    def glance(self, draft: Draft) -> Outlook:
        """A cheap outlook, with the scripted expert's order of battle."""
        if draft not in self._glances:
            futures = self.scaled(_FUTURES_OF_A_GLANCE, least=6)
            moves = self.finished(draft, battles=0)
            self._glances[draft] = self.outlook(moves, futures, _BATTLES_OF_A_GLANCE, "glance")
        return self._glances[draft]

    def safety(self, moves: Moves, battles: int, purpose: str = "battle") -> float:
        """`Outlook.safety` of ending the turn after these moves, in about this many battles."""
        outlook = self.outlook((*moves, END_TURN), 2, self.scaled(battles // 2, least=8), purpose)
        return float(outlook.safety.mean())

    def searched(self, opening: Moves, battles: int, seconds: float = 0) -> list[Draft]:
        """The search's best lines that start with these certain moves."""
        search = self._search(after(self.seat, opening), battles, "search", seconds)
        plan = search.by_value(self._network())
        return [self.draft(opening + line.moves) for line in (plan.best, *plan.alternatives)]

    def draft(self, moves: Sequence[Action]) -> Draft:
        """The moves up to the first random one, or else up to a fatal one or the order of battle.

        A freeze comes last, and only at the end of the turn.
        """
        seat, made = after(self.seat), list[Action]()
        for move in moves:
            if move == FREEZE:
                continue
            if move.kind in (Kind.MOVE, Kind.END_TURN) or not seat.is_legal(move):
                break
            certain = is_certain(seat, move)
            seat.apply(move)
            if seat.health <= 0:
                return Draft(tuple(made), True)
            made.append(move)
            if not certain:
                return Draft(tuple(made), False)
        freezes = moves.count(FREEZE) % 2 and seat.is_legal(FREEZE)
        return Draft((*made, FREEZE) if freezes else tuple(made), True)

    def finished(self, draft: Draft, battles: int) -> Moves:
        """With the best order of battle that this many battles find, and the end of the turn."""
        if not draft.ends_turn:
            return draft.moves
        return (*draft.moves, *arranging(self.order(draft.moves, battles)), END_TURN)

    def order(self, moves: Moves, battles: int) -> tuple[int, ...]:
        return self._search(after(self.seat, moves), battles, "order").order()

    def _search(self, seat: Seat, battles: int, purpose: str, seconds: float = 0) -> Search:
        seed = named_seed(self.seed, purpose)
        opponents = self.opponents or opponent_pool(seat.patch, True)
        return Search(seat, self.opponent, seed, battles, seconds, opponents=opponents)

    def _network(self) -> Network:
        return self.network or fitted_network(self.seat.patch)


def arranging(order: Sequence[int]) -> Moves:
    """The moves that put the minions, counted from 0, in this order."""
    board, moves = sorted(order), []
    for place, minion in enumerate(order):
        if board[place] != minion:
            moves.append(Action(Kind.MOVE, board.index(minion), place))
            board.insert(place, board.pop(board.index(minion)))
    return tuple(moves)


def places_after(
    seat: Seat, lines: Sequence[Sequence[Action]], seed: int, futures: int = 64
) -> NDArray[np.float64]:
    """The expected final place of each line (a row) in each future (a column).

    A line that ends the turn keeps its own order of battle. The network finishes any other.
    """
    judge = Judge(seat, seed)
    outlooks = [
        judge.outlook(moves, futures, _BATTLES_A_FUTURE, "place", judge.lined_up(moves))
        for moves in map(tuple, lines)
    ]
    return np.array([outlook.places for outlook in outlooks])


def reseeded(seat: Seat, seed: int) -> Seat:
    """The same seat in a copy of its lobby."""
    copy = after(seat)
    copy.lobby.reseed(seed)
    return copy

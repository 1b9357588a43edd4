"""The search as an adviser: its lines for one position, and what comes of any line there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.advice.odds.odds import Odds, odds_of
from arenalab.sims.battlegrounds.engine.battle import Tally
from arenalab.sims.battlegrounds.engine.lines import (
    END_TURN,
    Moves,
    after,
    arranging,
    sample_futures,
    up_to_chance,
)
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, Seat
from arenalab.sims.battlegrounds.engine.opponents import played_pool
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
BATTLES = 40_000
"""The budget of the search behind `arenalab advise`."""

_FUTURES, _BATTLES_A_FUTURE, _BATTLES_TO_ORDER = 64, 64, 3000
_BATTLES_A_REVIEWED_FUTURE = 32
_NO_BUDGET, _NEARLY_NOTHING = 1 << 60, 1e-9


class Rollouts(NamedTuple):
    """A line's futures. Future n has the same luck for every line, so lines compare in pairs."""

    places: Samples
    ahead: Samples
    """The places with the next turn played too, which compare lines better but may all be off."""
    tallies: NDArray[np.int64]
    stats: NDArray[np.int64]
    """The attack and health of the warband that fights."""

    def mean_of(self, name: str) -> Samples:
        """A field of `Tally`, per battle."""
        means: Samples = self.tallies[:, Tally._fields.index(name)] / self.tallies[:, 0]
        return means

    @property
    def place(self) -> float:
        return float(self.places.mean())

    def beside(self, reference: "Rollouts") -> "Rollouts":
        """With `ahead` as its places, moved so that the reference keeps its own mean place."""
        survivals, references = (
            1 - rollouts.mean_of("lethal_losses") for rollouts in (self, reference)
        )
        offset = (reference.place - reference.ahead.mean()) / max(
            references.mean(), _NEARLY_NOTHING
        )
        places = self.ahead + offset * survivals
        return self._replace(places=places + max(0, 1 - places.mean()))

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


class Plan(NamedTuple):
    """A line, and what comes of it. Only its last move may have a random result."""

    moves: Moves
    rollouts: Rollouts
    order: Warband | None
    """For a line that stops at a random move, the minions so far in their order of battle."""

    @property
    def ends_turn(self) -> bool:
        return self.moves[-1] == END_TURN

    def beside(self, reference: "Plan") -> "Plan":
        """With places that compare well with those of any other plan beside the same reference."""
        return self._replace(rollouts=self.rollouts.beside(reference.rollouts))


@dataclass(frozen=True)
class Adviser:
    """`mcts` at one position. It chooses by the search alone, and then measures on other luck."""

    seat: Seat
    seed: int
    opponent: Warband | None = None
    """The coming one, if known."""
    opponents: OpponentPool | None = None
    """None stands for the network's typical boards."""
    network: Network | None = None
    """None stands for the one in the package."""
    seconds_to_measure: float = 0
    """Unless 0, the most that finding one order, or sampling one line, may take."""

    def lines(self, battles: int = BATTLES, seconds: float = 0) -> list[Moves]:
        """The line to follow, and the best of up to three other plans. `seconds` is a budget too.

        The search orders only the first line's board with care. `ordered` does that for another.
        """
        search = self._search(self.seat, "search", _NO_BUDGET if seconds else battles, seconds)
        plan = search.by_value(self._network)
        return [up_to_chance(self.seat, line.moves) for line in (plan.best, *plan.alternatives)]

    def order(self, moves: Moves) -> tuple[int, ...]:
        """A good order for the board that the moves leave: present positions, left to right."""
        return self._order(after(self.seat, moves))

    def ordered(self, line: Moves) -> Moves:
        """The line with a good order of battle, if it ends the turn."""
        if line[-1] != END_TURN:
            return line
        moves = tuple(move for move in line[:-1] if move.kind != Kind.MOVE)
        return (*moves, *arranging(self.order(moves)), END_TURN)

    def measure(
        self, moves: Moves, futures: int = _FUTURES, battles_each: int = _BATTLES_A_FUTURE
    ) -> Plan:
        """A line that ends the turn keeps its order of battle. The network finishes any other."""
        seat = after(self.seat)
        for move in takewhile(seat.is_legal, moves):
            seat.apply(move)
        order = None if seat.ready else seat.reordered(self._order(seat))
        search = self._search(self.seat, "measure", futures * battles_each, self.seconds_to_measure)
        sampled = sample_futures(search, self._network, moves, futures, order)
        fields = (sampled[name] for name in ("place", "ahead", "tally", "stats"))
        return Plan(moves, Rollouts(*fields), order)

    @property
    def _network(self) -> Network:
        return self.network or fitted_network(self.seat.patch)

    def _order(self, seat: Seat) -> tuple[int, ...]:
        search = self._search(seat, "order", _BATTLES_TO_ORDER, self.seconds_to_measure)
        return search.order(self._network)

    def _search(self, seat: Seat, purpose: str, battles: int, seconds: float) -> Search:
        opponents = self.opponents or played_pool(self._network, True)
        seed = named_seed(self.seed, purpose)
        return Search(seat, self.opponent, seed, battles, seconds, opponents=opponents)


def best_line(seat: Seat, seed: int, effort: float = 0.2) -> Moves:
    """The advised moves. An effort of 1 is that of `arenalab advise`."""
    return Adviser(seat, seed).lines(round(effort * BATTLES))[0]


def places_after(
    seat: Seat, lines: Sequence[Sequence[Action]], seed: int, futures: int = _FUTURES
) -> NDArray[np.float64]:
    """The expected final place of each line (a row) in each future (a column)."""
    adviser = Adviser(seat, seed)
    plans = [adviser.measure(tuple(line), futures, _BATTLES_A_REVIEWED_FUTURE) for line in lines]
    shared = min(len(plan.rollouts.places) for plan in plans)  # very long battles leave fewer
    return np.array([plan.beside(plans[-1]).rollouts.places[:shared] for plan in plans])

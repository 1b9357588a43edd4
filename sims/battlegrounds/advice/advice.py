"""What to do in a position, and what comes of it."""

from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any

from arenalab.sims.battlegrounds.advice.futures import odds_after, reseeded
from arenalab.sims.battlegrounds.advice.moves import Move, tell_moves
from arenalab.sims.battlegrounds.advice.odds.odds import Odds
from arenalab.sims.battlegrounds.advice.seating import take_seat
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.lobby import Kind, Seat
from arenalab.sims.battlegrounds.engine.position import make_warbands
from arenalab.sims.battlegrounds.engine.search import Line, Search
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.battlegrounds.formats.fights.fields import as_whole_number, refuse, shown
from arenalab.sims.battlegrounds.formats.fights.fight import Fight
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_SECONDS, MAX_SEED
from arenalab.sims.battlegrounds.formats.fights.minions import short_form
from arenalab.sims.battlegrounds.players.search import ValueSearch
from arenalab.sims.battlegrounds.players.search.planning import plan_turn

_SEARCH = ValueSearch(battles=100_000)
_BATTLES_TO_ORDER = 6000  # for a line that the search left unfinished


@dataclass(frozen=True)
class Option:
    """One way to play the turn, as far as it can be foreseen."""

    moves: list[Move]
    ends_turn: bool
    """False if the last move has a random result. Enter the new position, and ask again."""
    board: list[str]
    """The best order after these moves, in the short form. After a random move, an example."""
    odds: Odds
    """Of the coming battle. The scripted expert plays whatever these moves leave of the turn."""
    expected_place: float
    """The search's estimate of the final place in the lobby, by which options are ranked."""


@dataclass(frozen=True)
class Advice(Option):
    """The best option, and the next best."""

    alternatives: list[Option]
    assumed: list[str]
    """What was taken for the keys that the position left out."""

    def to_dict(self) -> dict[str, Any]:
        """As `arenalab advise --json` prints it."""
        return asdict(self)


def advise(fight: Fight, seconds: float | None = None, seed: int = 0) -> Advice:
    """Without `seconds` the search counts battles, so that a seed always gives the same advice."""
    seed = as_whole_number(seed, "seed", 0, MAX_SEED)
    if seconds is not None and not (isinstance(seconds, Real) and 0 < seconds <= MAX_SECONDS):
        refuse("seconds", f"must be above 0 and at most {MAX_SECONDS}, not {shown(seconds)}.")
    seat, assumed = take_seat(fight)
    known = make_warbands(fight.patch, fight.player, fight.opponent)[1] if fight.opponent else None
    plan = plan_turn(_SEARCH, seat, opponent=known, seed=seed, seconds=seconds)
    best, *others = (_option(seat, line, known, seed) for line in (plan.best, *plan.alternatives))
    return Advice(**vars(best), alternatives=others, assumed=assumed)


def _option(start: Seat, line: Line, known: Warband | None, seed: int) -> Option:
    seat = reseeded(start, seed)
    moves = tell_moves(seat, line.moves)
    ends_turn = line.moves[-1].kind == Kind.END_TURN
    ordered = (
        seat if ends_turn else seat.reordered(Search(seat, known, seed, _BATTLES_TO_ORDER).order())
    )
    board = [short_form(minion) for minion in ordered.board]
    place = min(max(-line.value, 1.0), float(sizes.MAX_SEATS))  # the estimate itself is unbounded
    return Option(moves, ends_turn, board, odds_after(start, line.moves, known, seed), place)

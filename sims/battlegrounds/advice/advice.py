"""What to do in a position, and what comes of it."""

import time
from dataclasses import asdict, dataclass, field
from numbers import Real
from typing import Any

from arenalab.sims.battlegrounds.advice.futures import Adviser, Plan
from arenalab.sims.battlegrounds.advice.moves import Move, tell_moves
from arenalab.sims.battlegrounds.advice.odds.odds import Odds
from arenalab.sims.battlegrounds.advice.own_line import own_moves
from arenalab.sims.battlegrounds.advice.seating import possible_opponents, take_seat
from arenalab.sims.battlegrounds.advice.summaries import summarise
from arenalab.sims.battlegrounds.engine.lines import after, reseeded
from arenalab.sims.battlegrounds.engine.opponents import played_pool
from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH
from arenalab.sims.battlegrounds.engine.position import make_warbands
from arenalab.sims.battlegrounds.engine.value.network import Network, fitted_network
from arenalab.sims.battlegrounds.formats.fights.fields import as_whole_number, refuse, shown
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_SECONDS, MAX_SEED
from arenalab.sims.battlegrounds.formats.fights.minions import short_form
from arenalab.sims.battlegrounds.formats.fights.position import Question
from arenalab.sims.intervals import margin

_SHARE_TO_SEARCH = 0.7  # of the seconds; the rest measures the lines that the search found
_MOST_MEASUREMENTS = 10  # an order and a sample, for each of four plans and the player's own
_LEAST_SECONDS = 0.01


@dataclass(frozen=True)
class Option:
    """One way to play the turn, as far as it can be foreseen."""

    moves: list[Move]
    ends_turn: bool
    """False if the last move has a random result. Enter the new position, and ask again."""
    board: list[str]
    """The best order after these moves, in the short form. After a random move, an example."""
    odds: Odds
    """Of the coming battle. The network plays whatever these moves leave of the turn."""
    expected_place: float
    """The estimate of the final place in the lobby."""
    place_error: float = field(default=0.0, kw_only=True)
    """Half of its 95% interval, from sampling alone."""
    summary: str = field(default="", kw_only=True)
    """What the plan does, and what it gains and costs in this battle, in tempo and in growth."""


@dataclass(frozen=True)
class Advice(Option):
    """The plan to follow, and the best of the others."""

    alternatives: list[Option]
    assumed: list[str]
    """What was taken for the keys that the position left out."""
    own_line: Option | None = None
    """The position's `line`, judged on the same luck."""
    patch: str = DEFAULT_PATCH
    """The version of the game that the advice is for."""

    def to_dict(self) -> dict[str, Any]:
        """As `arenalab advise --json` prints it."""
        return asdict(self)


def advise(
    question: Question, seconds: float | None = None, seed: int = 0, network: Network | None = None
) -> Advice:
    """Without `seconds` the search counts battles, so that a seed always gives the same advice."""
    seed = as_whole_number(seed, "seed", 0, MAX_SEED)
    if seconds is not None and not (isinstance(seconds, Real) and 0 < seconds <= MAX_SECONDS):
        refuse("seconds", f"must be above 0 and at most {MAX_SECONDS}, not {shown(seconds)}.")
    started, fight = time.monotonic(), question.fight
    network = network or fitted_network(fight.patch)
    played_pool(network, True)  # the first call plays its lobbies, which count toward the time
    seat, assumed = take_seat(question, network)
    known = make_warbands(fight.patch, fight.player, fight.opponent)[1] if fight.opponent else None
    opponents = possible_opponents(question, network)
    left = max(seconds - (time.monotonic() - started), _LEAST_SECONDS) if seconds else 0
    to_measure = left * (1 - _SHARE_TO_SEARCH) / _MOST_MEASUREMENTS
    adviser = Adviser(reseeded(seat, seed), seed, known, opponents, network, to_measure)
    own = adviser.measure(own_moves(adviser, question)) if question.line else None
    plans = _plans(adviser, left * _SHARE_TO_SEARCH)
    best, *others = (plan.beside(plans[0]) for plan in plans)
    others.sort(key=lambda plan: plan.rollouts.place)
    return Advice(
        **vars(_option(adviser, best, others[0] if others else None, "the next best plan")),
        alternatives=[_option(adviser, plan, best, "the advice") for plan in others],
        assumed=assumed,
        own_line=_option(adviser, own.beside(plans[0]), best, "the advice") if own else None,
    )


def _plans(adviser: Adviser, seconds: float) -> list[Plan]:
    """The search's choice, and then the other plans that are not certain death."""
    first, *rest = adviser.lines(seconds=seconds)
    best, *others = map(adviser.measure, [first, *map(adviser.ordered, rest)])
    if adviser.seat.lobby.turn == 0:
        return sorted([best, *others], key=lambda plan: plan.rollouts.place)
    return [best, *(plan for plan in others if plan.rollouts.mean_of("lethal_losses").mean() < 1)]


def _option(adviser: Adviser, plan: Plan, other: Plan | None, name_of_other: str) -> Option:
    seat = after(adviser.seat)
    moves = tell_moves(seat, plan.moves)
    return Option(
        moves,
        plan.ends_turn,
        [short_form(minion) for minion in (plan.order or seat).board],
        plan.rollouts.odds(),
        plan.rollouts.place,
        place_error=margin(plan.rollouts.places),
        summary=summarise(adviser.seat, plan, moves, other, name_of_other),
    )

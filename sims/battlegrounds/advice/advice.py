"""What to do in a position, and what comes of it."""

from dataclasses import asdict, dataclass, field
from numbers import Real
from typing import Any

from arenalab.sims.battlegrounds.advice.futures import Judge, reseeded
from arenalab.sims.battlegrounds.advice.moves import Move, tell_moves
from arenalab.sims.battlegrounds.advice.odds.odds import Odds
from arenalab.sims.battlegrounds.advice.own_line import own_moves
from arenalab.sims.battlegrounds.advice.plans import Plan, judged, make_plans
from arenalab.sims.battlegrounds.advice.seating import possible_opponents, take_seat
from arenalab.sims.battlegrounds.advice.summaries import summarise
from arenalab.sims.battlegrounds.engine.lines import after
from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH
from arenalab.sims.battlegrounds.engine.position import make_warbands
from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.formats.fights.fields import as_whole_number, refuse, shown
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_SECONDS, MAX_SEED
from arenalab.sims.battlegrounds.formats.fights.minions import short_form
from arenalab.sims.battlegrounds.formats.fights.position import Question
from arenalab.sims.intervals import margin

_EFFORT_A_SECOND, _LEAST_EFFORT = 0.5, 0.1  # the search has the other half of the time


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
    """One sentence: what the plan does, and what it gains and costs."""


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
    seat, assumed = take_seat(question)
    fight = question.fight
    known = make_warbands(fight.patch, fight.player, fight.opponent)[1] if fight.opponent else None
    effort = max(_LEAST_EFFORT, seconds * _EFFORT_A_SECOND) if seconds else 1
    judge = Judge(reseeded(seat, seed), seed, effort, known, possible_opponents(question), network)
    own = judged(judge, own_moves(judge, question)) if question.line else None
    best, *others = make_plans(judge, seconds=(seconds or 0) / 2)
    return Advice(
        **vars(_option(judge, best, others[0] if others else None, "the next plan")),
        alternatives=[_option(judge, plan, best, "the advice") for plan in others],
        assumed=assumed,
        own_line=_option(judge, own, best, "the advice") if own else None,
    )


def _option(judge: Judge, plan: Plan, other: Plan | None, name_of_other: str) -> Option:
    seat = after(judge.seat)
    moves = tell_moves(seat, plan.moves)
    return Option(
        moves,
        plan.ends_turn,
        [short_form(minion) for minion in (plan.order or seat).board],
        plan.outlook.odds(),
        plan.outlook.place,
        place_error=margin(plan.outlook.places),
        summary=summarise(judge.seat, plan, moves, other, name_of_other),
    )

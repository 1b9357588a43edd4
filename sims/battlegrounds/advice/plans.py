"""From many proposed lines to a few different plans, and the one to follow."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import hypot
from typing import NamedTuple

from arenalab.sims.battlegrounds.advice.futures import (
    END_TURN,
    NETWORK_ERROR,
    Draft,
    Judge,
    Outlook,
    clearly_above,
)
from arenalab.sims.battlegrounds.advice.holdings import stats_of
from arenalab.sims.battlegrounds.advice.last_stand import safest_order
from arenalab.sims.battlegrounds.advice.proposals import searched_lines, strengthened
from arenalab.sims.battlegrounds.advice.tidying import tidied
from arenalab.sims.battlegrounds.engine.lines import (
    Moves,
    after,
    has_limited_power,
    is_too_early_for_power,
    minion_cost,
)
from arenalab.sims.battlegrounds.engine.lobby import Kind, Seat
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.intervals import margin

MOST_PLANS = 4
BATTLES_TO_ORDER = 9000

_FUTURES, _BATTLES_A_FUTURE = 64, 64
_MOST_TIDIED, _MOVES_TO_TIDY = 8, 28  # long lines are slow to tidy, so fewer of them are
_LAST_STANDS, _DEATHS_OF_A_LAST_STAND = 2, 0.05
_LEAST_SAFETY = 0.1  # that makes a line the safer one: five points of win chance
_LEAST_DEATHS = 0.01  # that count as a difference
_MOST_EXTRA_DEATHS = 0.1  # that a better place can make up for


class Plan(NamedTuple):
    """A line with its order of battle, and what comes of it."""

    moves: Moves
    outlook: Outlook
    order: Warband | None = None
    """For a line that stops at a random move, the minions so far in their order of battle."""

    @property
    def ends_turn(self) -> bool:
        return self.moves[-1] == END_TURN


def best_line(seat: Seat, seed: int, effort: float = 0.2) -> Moves:
    """The advised moves. An effort of 1 is that of `arenalab advise`."""
    return make_plans(Judge(seat, seed, effort), wanted=2)[0].moves


def make_plans(judge: Judge, wanted: int = MOST_PLANS, seconds: float = 0) -> list[Plan]:
    """The plan to follow, and then others by their place. `seconds` is for the first search."""
    seat = judge.seat
    battles = judge.scaled(BATTLES_TO_ORDER)
    plans = [judged(judge, judge.finished(d, battles)) for d in _finalists(judge, wanted, seconds)]
    if seat.lobby.turn == 0:  # the first battle is no reason to choose a hero
        return sorted(plans, key=lambda plan: plan.outlook.place)
    plans = _with_safest_orders(judge, plans)
    still = None if seat.choices else judged(judge, (END_TURN,))
    plans = [plan for plan in plans if not _strips_board(seat, plan, still)] or plans
    best = choose(seat, plans, still)
    plans = [plan for plan in plans if plan.outlook.deaths.mean() < 1]  # certain death is no plan
    by_idea: dict[Hashable, Plan] = {}
    for plan in (best, *sorted(plans, key=lambda plan: plan.outlook.place)):
        by_idea.setdefault(_idea(seat, plan.moves), plan)
    return list(by_idea.values())[:wanted]


def judged(judge: Judge, moves: Moves) -> Plan:
    """On other luck than that which chose the moves."""
    futures, order = judge.scaled(_FUTURES, least=8), judge.lined_up(moves)
    outlook = judge.outlook(moves, futures, _BATTLES_A_FUTURE, "verdict", order)
    # The network undervalues a minion that pays off over many turns, as discovered ones often do.
    is_discovery = judge.seat.choices and judge.seat.lobby.turn and judge.effort >= 1
    if is_discovery and (places := judge.looking_ahead(moves, futures * 3 // 2)) is not None:
        outlook = outlook._replace(places=places)
    return Plan(moves, outlook, order)


def choose(seat: Seat, plans: Sequence[Plan], still: Plan | None) -> Plan:
    """The best place, unless a safer plan is within its error. `still` ends the turn at once."""
    keeping = [plan for plan in plans if not spends_limited_power(seat, plan.moves)]
    plans = [plan for plan in plans if _is_thrifty(seat, plan, keeping)]
    safest = min(plans, key=lambda plan: plan.outlook.deaths.mean())
    if still and _dies_more(safest, still):
        return still
    least = float(safest.outlook.deaths.mean())
    allowed = max(_LEAST_DEATHS, min(_MOST_EXTRA_DEATHS, (1 - least) / 4))
    plans = [
        plan
        for plan in plans
        if not _dies_more(plan, safest, allowed) and not (still and _dies_more(plan, still))
    ] or [safest]
    best = min(plans, key=lambda plan: plan.outlook.place)
    while safer := [plan for plan in plans if _is_safer(plan, best) and is_as_good(plan, best)]:
        best = max(safer, key=lambda plan: plan.outlook.merit)
    return best


def is_as_good(plan: Plan, other: Plan) -> bool:
    """Whether its place is at most their error behind the other's."""
    lost = plan.outlook.places - other.outlook.places
    return float(lost.mean()) <= hypot(NETWORK_ERROR, margin(lost))


def spends_limited_power(seat: Seat, moves: Moves) -> bool:
    return has_limited_power(seat) and any(move.kind == Kind.POWER for move in moves)


def _with_safest_orders(judge: Judge, plans: list[Plan]) -> list[Plan]:
    """Where a life hangs on the battle, the safest plans get a closer look at their order."""
    ended = [plan for plan in plans if plan.ends_turn]
    ended.sort(key=lambda plan: -plan.outlook.safety.mean())
    at_risk = [
        plan.moves
        for plan in ended[:_LAST_STANDS]
        if plan.outlook.deaths.mean() > _DEATHS_OF_A_LAST_STAND
    ]
    return [judged(judge, safest_order(judge, p.moves)) if p.moves in at_risk else p for p in plans]


def _strips_board(seat: Seat, plan: Plan, still: Plan | None) -> bool:
    """Whether it sells most of the warband, which leaves positions that the network never saw."""
    end = after(seat, [move for move in plan.moves if move != END_TURN])
    sells_most = len(end.board) <= len(seat.board) - 2 and 2 * stats_of(end) < stats_of(seat)
    return sells_most and end.triples == seat.triples and (not still or _is_safer(still, plan))


def _is_safer(plan: Plan, other: Plan) -> bool:
    return clearly_above(plan.outlook.safety, other.outlook.safety, _LEAST_SAFETY)


def _dies_more(plan: Plan, other: Plan, by: float = _LEAST_DEATHS) -> bool:
    return clearly_above(plan.outlook.deaths, other.outlook.deaths, by)


def _is_thrifty(seat: Seat, plan: Plan, keeping: Sequence[Plan]) -> bool:
    """A limited power must save the hero, or gain more than the error once its time has come."""
    if not spends_limited_power(seat, plan.moves):
        return True
    if all(_dies_more(other, plan) for other in keeping):
        return True
    return not (is_too_early_for_power(seat) or any(is_as_good(other, plan) for other in keeping))


def _finalists(judge: Judge, wanted: int, seconds: float) -> list[Draft]:
    """The best line of each of the best ideas, and the strongest for the coming battle."""
    seat = judge.seat
    proposed = _best_of_each_idea(judge, searched_lines(judge, seconds))
    if seat.lobby.turn == 0:
        return proposed
    drafts: list[Draft] = []
    moves_left = judge.scaled(_MOVES_TO_TIDY, least=_MOVES_TO_TIDY // 2)
    for draft in proposed[: min(2 * wanted, _MOST_TIDIED)]:
        if len(drafts) < wanted and moves_left > 0:
            moves_left -= len(draft.moves)
            drafts = _best_of_each_idea(judge, [*drafts, tidied(judge, draft)])
    openings: list[Moves] = [()]
    if drafts[0].ends_turn:
        openings.append(tuple(move for move in drafts[0].moves if move.kind != Kind.FREEZE))
    strong = [strengthened(judge, opening) for opening in dict.fromkeys(openings)]
    drafts += [tidied(judge, d) for d in strong if not after(seat, d.moves).choices]
    return list(dict.fromkeys(drafts))


def _best_of_each_idea(judge: Judge, drafts: Sequence[Draft]) -> list[Draft]:
    """Best first. A line that keeps a limited power is ahead of any that spends it too early."""
    seat, best = judge.seat, {}
    is_early = is_too_early_for_power(seat)

    def rank(draft: Draft) -> tuple[bool, float]:
        return is_early and spends_limited_power(seat, draft.moves), -judge.glance(draft).merit

    for draft in sorted(drafts, key=rank, reverse=True):
        best[_idea(seat, draft.moves)] = draft
    return sorted(best.values(), key=rank)


def _idea(start: Seat, moves: Moves) -> Hashable:
    """Lines that level alike, take the same cards and shop on or not are one plan.

    What is sold, aimed at or frozen is a detail, as is a refresh with no gold left to buy.
    """
    refreshes = bool(moves) and moves[-1].kind == Kind.REFRESH
    seat = after(start, [move for move in moves if move != END_TURN])
    held = [
        Counter(card.name for card in (*s.board, *s.hand) if card.health) for s in (start, seat)
    ]
    chosen = tuple(move.source for move in moves if move.kind == Kind.CHOOSE)
    shops_on = refreshes and seat.gold >= minion_cost(seat)
    gained = frozenset((held[1] - held[0]).items())
    return seat.tier, gained, chosen, shops_on, spends_limited_power(start, moves)

"""Why one plan is better than another, in a player's words: this battle, tempo and growth."""

from collections import Counter
from collections.abc import Iterator

from arenalab.sims.battlegrounds.advice.futures import Plan
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine import growth
from arenalab.sims.battlegrounds.engine.lines import END_TURN, after, minion_cost
from arenalab.sims.battlegrounds.engine.lobby import Kind, Seat

# Smaller differences are within the luck of the sampling, or too small to matter.
_LEAST_CHANCE, _LEAST_DEATHS, _LEAST_DAMAGE = 0.025, 0.01, 0.5
_LEAST_STATS, _LEAST_SHARE_OF_STATS = 2, 0.02
_MOST_NOTES = 3


def advantages(start: Seat, plan: Plan, other: Plan) -> dict[str, list[str]]:
    """What the plan has that the other lacks, under each heading that has anything."""
    lasting = Counter(_lasting_gains(start, plan)) - Counter(_lasting_gains(start, other))
    found = {
        "in this battle": list(_in_battle(plan, other)),
        "in tempo": list(_in_tempo(plan, other)),
        "in growth": list(lasting)[:_MOST_NOTES],
    }
    return {heading: notes for heading, notes in found.items() if notes}


def end_of(start: Seat, plan: Plan) -> Seat:
    """The seat before its turn ends. After a random move, that is one way it can go."""
    return after(start, [move for move in plan.moves if move != END_TURN])


def short_name(name: str) -> str:
    """Without a title, whose comma would break a list."""
    return name.partition(",")[0]


def _in_battle(plan: Plan, other: Plan) -> Iterator[str]:
    ours, theirs = plan.rollouts.odds(), other.rollouts.odds()
    if theirs.lethal_loss - ours.lethal_loss >= _LEAST_DEATHS:
        yield f"dies {ours.lethal_loss:.0%} of the time, not {theirs.lethal_loss:.0%}"
    if ours.win - theirs.win >= _LEAST_CHANCE:
        yield f"wins {ours.win:.0%}, not {theirs.win:.0%}"
    elif theirs.loss - ours.loss >= _LEAST_CHANCE:
        yield f"loses {ours.loss:.0%}, not {theirs.loss:.0%}"
    if (saved := theirs.damage_taken - ours.damage_taken) >= _LEAST_DAMAGE:
        yield f"saves {saved:.1f} health"


def _in_tempo(plan: Plan, other: Plan) -> Iterator[str]:
    ours, theirs = plan.rollouts.stats.mean(), other.rollouts.stats.mean()
    if ours - theirs >= max(_LEAST_STATS, _LEAST_SHARE_OF_STATS * ours):
        about = "" if plan.ends_turn and other.ends_turn else "about "
        yield f"{about}{ours - theirs:.0f} more stats on the board"


def _lasting_gains(start: Seat, plan: Plan) -> Iterator[str]:
    """The weightiest first. Cards that a random move may bring are not named."""
    seat, kinds = end_of(start, plan), {move.kind for move in plan.moves}
    seen = {card.name for card in (*start.board, *start.hand, *start.tavern, *start.choices)}
    held = Counter(m.name for m in (*seat.board, *seat.hand) if m.health and not m.golden)
    pairs = [name for name, copies in held.items() if copies == 2 and name in seen]
    if seat.tier > start.tier:
        yield f"tier {seat.tier}'s minions from now on"
    if seat.triples > start.triples:
        yield "a triple and its discovery"
    yield from _growing_minions(seat, seen)
    yield from _of_the_power(start, seat, Kind.POWER in kinds)
    if Kind.FREEZE in kinds:
        frozen = growth.offers_with(seat, Keyword.FROZEN)
        best = max(frozen, key=held.__getitem__, default="")
        copy = f"a {'second' if held[best] == 1 else 'third'} {short_name(best)}"
        yield f"{copy if held[best] else 'these offers'} frozen for next turn"
    for name in growth.offers_with(seat, Keyword.DORMANT):
        yield f"{short_name(name)} in hand once it wakes"
    yield from (f"a pair of {short_name(name)}" for name in pairs)
    if growth.tavern_buffs(seat) > growth.tavern_buffs(start):
        yield "a lasting buff to the tavern"
    if seat.tier == start.tier and seat.upgrade_cost < start.upgrade_cost:
        yield "a cheaper upgrade"
    if plan.moves[-1].kind == Kind.REFRESH:
        wanted = f"a third {short_name(pairs[0])} or " if pairs else ""
        can_buy = seat.gold + 1 >= minion_cost(seat)
        yield f"a look for {wanted}{'better minions' if can_buy else 'offers worth freezing'}"
    for card in seat.hand:
        if card.name in seen and card.name not in pairs and plan.ends_turn:
            yield f"{short_name(card.name)} in hand for later"


def _growing_minions(seat: Seat, seen: set[str]) -> Iterator[str]:
    for minion, gain in zip(seat.board, growth.board_growth(seat), strict=True):
        name = f"{'golden ' * minion.golden}{short_name(minion.name)}"
        if gain.each_turn and minion.name in seen:
            yield f"{name} adding stats each turn"
        if gain.each_play and minion.name in seen:
            yield f"{name} adding stats for each {str(gain.fed_by.name or 'minion').title()} played"


def _of_the_power(start: Seat, seat: Seat, is_used: bool) -> Iterator[str]:
    (before, _), (count, goal) = growth.power_progress(start), growth.power_progress(seat)
    if growth.has_limited_power(start):
        if not is_used:
            yield f"{start.power} saved for later"
    elif goal > 1 and before < count <= goal:
        yield f"{seat.power} at {count} of {goal}"
    elif goal > 1 and count < before:
        yield f"the reward of {seat.power}"
    elif is_used and not goal and count > before:
        yield f"a stronger {seat.power} next time"

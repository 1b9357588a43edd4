"""A plan in one sentence: what it does, and what it gains and costs beside another."""

from collections import Counter
from collections.abc import Sequence

from arenalab.sims.battlegrounds.advice.holdings import stats_of
from arenalab.sims.battlegrounds.advice.moves import Move
from arenalab.sims.battlegrounds.advice.plans import Plan, spends_limited_power
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.lines import after
from arenalab.sims.battlegrounds.engine.lobby import Kind, Seat

_CHANCES = {"wins": "win chance", "lethal_losses": "survival"}
_LEAST_POINTS, _LEAST_HEALTH, _LEAST_PLACES, _LEAST_STATS = 2, 0.5, 0.02, 3


def summarise(start: Seat, plan: Plan, told: Sequence[Move], other: Plan | None, name: str) -> str:
    """`name` is what to call the other plan."""
    deeds = _listed(_deeds(start, plan, told))
    sentence = deeds[0].upper() + deeds[1:]
    if other is None:
        return f"{sentence}."
    gains, costs = _advantages(start, plan, other), _advantages(start, other, plan)
    if not gains and not costs:
        return f"{sentence}: no better and no worse than {name}."
    gained, cost = (_listed(side) or "nothing" for side in (gains, costs))
    return f"{sentence}: beside {name} it gains {gained}, and costs {cost}."


def _end_of(start: Seat, plan: Plan) -> Seat:
    return after(start, [move for move in plan.moves if move.kind != Kind.END_TURN])


def _deeds(start: Seat, plan: Plan, told: Sequence[Move]) -> list[str]:
    seat = _end_of(start, plan)
    cards = {
        action: Counter(move.card for move in told if move.action == action and move.card)
        for action in ("choose", "buy", "sell", "play", "magnetise")
    }
    from_hand = cards["play"] + cards["magnetise"] - cards["buy"] - cards["choose"]
    verbs = {"takes": cards["choose"], "buys": cards["buy"], "plays": from_hand}
    verbs["sells"] = cards["sell"]
    deeds = [f"levels to tier {seat.tier}"] * (seat.tier > start.tier)
    deeds += [f"{verb} {_named(names)}" for verb, names in verbs.items() if names]
    actions = {move.action for move in told}
    deeds += [f"uses {start.power}"] * ("power" in actions)
    deeds += ["freezes"] * ("freeze" in actions)
    deeds += [f"refreshes with {seat.gold} gold left"] * ("refresh" in actions)
    if plan.ends_turn and (held := Counter(card.name for card in seat.hand if card.health)):
        is_full = len(seat.board) == sizes.MAX_BOARD
        deeds.append(f"holds {_named(held)} for {'want of room' if is_full else 'a later turn'}")
    return deeds or ["keeps the same minions"]


def _advantages(start: Seat, plan: Plan, other: Plan) -> list[str]:
    mine, its = _end_of(start, plan), _end_of(start, other)

    def lead(field: str) -> float:
        return float((plan.outlook.mean_of(field) - other.outlook.mean_of(field)).mean())

    found = []
    if (tiers := mine.tier - its.tier) > 0:
        found.append("a tavern tier" if tiers == 1 else f"{tiers} tavern tiers")
    if spends_limited_power(start, other.moves) > spends_limited_power(start, plan.moves):
        found.append(f"a later use of {start.power}")
    if (
        plan.ends_turn
        and other.ends_turn
        and (stats := stats_of(mine) - stats_of(its)) >= _LEAST_STATS
    ):
        found.append(f"{stats} in stats")
    for field, words in _CHANCES.items():
        points = round(100 * lead(field)) * (1 if field == "wins" else -1)
        if points >= _LEAST_POINTS:
            found.append(f"{points} points of {words}")
    if (health := -lead("damage_taken")) >= _LEAST_HEALTH:
        found.append(f"{health:.1f} health")
    if (places := round(other.outlook.place, 2) - round(plan.outlook.place, 2)) >= _LEAST_PLACES:
        found.append(f"{places:.2f} {'of a place' if places < 1 else 'places'}")
    return found


def _named(cards: Counter[str]) -> str:
    """Without a title, whose comma would break the list."""
    names = [name.partition(",")[0] + f" x{n}" * (n > 1) for name, n in cards.items()]
    return " + ".join(names)


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))

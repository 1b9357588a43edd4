"""A plan in a few sentences: what it does, and why it is better or worse than another."""

from collections import Counter
from collections.abc import Mapping, Sequence

from arenalab.sims.battlegrounds.advice.futures import Plan
from arenalab.sims.battlegrounds.advice.moves import Move
from arenalab.sims.battlegrounds.advice.reasons import advantages, end_of, short_name
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.lobby import Seat

_LEAST_PLACES = 0.04  # a smaller difference is too close to call


def summarise(start: Seat, plan: Plan, told: Sequence[Move], other: Plan | None, name: str) -> str:
    """`name` is what to call the other plan."""
    deeds = _listed(_deeds(start, plan, told))
    sentences = [deeds[0].upper() + deeds[1:]]
    if other is not None and start.lobby.turn:
        if gains := _by_heading(advantages(start, plan, other)):
            sentences.append(f"Beside {name}, it gains {gains}")
        if losses := _by_heading(advantages(start, other, plan)):
            sentences.append(f"{'That plan' if gains else name.capitalize()} gains {losses}")
    if other is not None:
        lead = round(other.rollouts.place, 2) - round(plan.rollouts.place, 2)
        places = f"{abs(lead):.2f} {'of a place' if abs(lead) < 1 else 'places'}"
        sentences.append(
            f"In all it is {places} {'better' if lead > 0 else 'worse'}"
            if abs(lead) >= _LEAST_PLACES
            else f"It is about as good as {name}"
        )
    return ". ".join(sentences) + "."


def _by_heading(notes: Mapping[str, Sequence[str]]) -> str:
    return _listed([f"{heading} ({'; '.join(found)})" for heading, found in notes.items()])


def _deeds(start: Seat, plan: Plan, told: Sequence[Move]) -> list[str]:
    seat = end_of(start, plan)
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


def _named(cards: Counter[str]) -> str:
    return " + ".join(short_name(name) + f" x{n}" * (n > 1) for name, n in cards.items())


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))

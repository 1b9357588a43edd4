"""A recorded turn, cut into decisions that can be judged without hindsight.

A decision starts from a position that the player saw, and ends with the turn or with the first
move whose result is random. What that move then brought belongs to the next decision.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lines import (
    END_TURN,
    FREEZE,
    Moves,
    after,
    arranging,
    is_certain,
)
from arenalab.sims.battlegrounds.engine.lobby import NO_TARGET, Action, Kind, Seat, in_tavern
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.rivals import among
from arenalab.sims.battlegrounds.formats.recorded.cards import known_id, lacking_in_position
from arenalab.sims.battlegrounds.formats.recorded.names import shown_name
from arenalab.sims.battlegrounds.formats.recorded.positions import ZONES, opening_position
from arenalab.sims.battlegrounds.formats.recorded.record import Card, Move, Opening, Turn


class Stretch(NamedTuple):
    """The moves of one decision, as they were recorded and as the engine makes them."""

    seat: Seat
    recorded: tuple[Move, ...]
    line: Moves


def unjudged_because(patch: Patch, turn: Turn) -> str | None:
    """Why the player's moves in this turn cannot be judged, or None if they can."""
    if not patch.rules.has_tavern:
        return f"patch {patch.version} is modelled in combat only"
    if lacking_cards(patch, turn):
        return f"the player had cards that patch {patch.version} lacks"
    return None if turn.moves else "the record has no moves"


def lacking_cards(patch: Patch, turn: Turn) -> list[str]:
    """Among the player's own, in a patch that has a tavern."""
    positions = _positions(turn) if patch.rules.has_tavern else []
    names = (lacking_in_position(patch, seen, turn.power_acted) for seen in positions)
    return list(dict.fromkeys(chain.from_iterable(names)))


def ignored_offers(patch: Patch, turn: Turn) -> list[str]:
    """The cards on offer that the patch lacks. The best line is the best without them."""
    offers = (card for seen in _positions(turn) for card in (*seen.tavern, *seen.choices))
    unknown = (card for card in offers if card.health and not known_id(patch, card, "minion"))
    return list(dict.fromkeys(map(shown_name, unknown)))


def retired_offers(patch: Patch, turn: Turn) -> list[str]:
    """The offers that the patch has outside its pool, where the value network never met them."""
    offers = (card for seen in _positions(turn) for card in (*seen.tavern, *seen.choices))
    known = filter(None, (known_id(patch, card, "minion") for card in offers))
    cards = (patch.cards[patch.find(card_id)] for card_id in known)
    return list(dict.fromkeys(card.name for card in cards if not card.in_pool))


def _positions(turn: Turn) -> list[Opening]:
    return [seen for seen in (turn.opening, *(move.before for move in turn.moves)) if seen]


def sit(patch: Patch, turn: Turn, seen: Opening, tribes: Tribe) -> Seat:
    """A seat in a position of this turn."""
    offered = {
        zone: tuple(card for card in cards if known_id(patch, card, "minion", "spell", "secret"))
        for zone, cards in (("tavern", seen.tavern), ("choices", seen.choices))
    }
    position = opening_position(patch, turn.number, seen.model_copy(update=offered))
    if turn.opening:
        position = position._replace(turn_gold=turn.opening.gold)
    seat = position._replace(choices=()).seat(patch, turn.number, tribes)
    if seen.frozen and seat.is_legal(FREEZE):
        seat.apply(FREEZE)
    seat.fill_zone("choices", position.choices)
    return among(seat, seen.rivals[:7]) if seen.rivals else seat


def cut(patch: Patch, turn: Turn, tribes: Tribe) -> tuple[list[Stretch], list[Move]]:
    """The turn's decisions, and the moves that the engine cannot repeat."""
    stretches, refused, rest = [], [], turn.moves
    while rest:
        seen = rest[0].before
        stretch = _follow(sit(patch, turn, seen, tribes), rest) if seen else None
        if stretch and stretch.recorded:
            stretches += [stretch] if stretch.line else []
            rest = rest[len(stretch.recorded) :]
        else:
            refused.append(rest[0])
            rest = rest[1:]
    return stretches, refused


def _follow(start: Seat, moves: Sequence[Move]) -> Stretch:
    """It also stops where the game's own build has led to a move that the engine cannot make."""
    seat, made, line = after(start), list[Move](), list[Action]()
    for move in moves:
        if move.action == "freeze" and not (seat.choices or seat.is_legal(FREEZE)):
            made.append(move)  # none of the engine's offers is left, so it changes nothing
            continue
        action = _as_action(seat, move)
        if action is None:
            break
        made.append(move)
        if action == END_TURN:
            line += (*_arranging_as_recorded(seat, move), END_TURN)
            break
        line.append(action)
        if not is_certain(seat, action):
            break
        seat.apply(action)
    return Stretch(start, tuple(made), tuple(line))


def _as_action(seat: Seat, move: Move) -> Action | None:
    """The legal move with the same cards, at the nearest place."""
    kind, source, target = Kind[move.action.upper()], 0, NO_TARGET
    if kind in ZONES:
        found = _find(seat.patch, getattr(seat, ZONES[kind]), move.card, move.source)
        if found is None:
            return None
        source = found
    if move.target:
        zone = seat.tavern if move.target_in_tavern else seat.board
        found = _find(seat.patch, zone, move.target, move.target_place)
        if found is None:
            return None
        target = in_tavern(found) if move.target_in_tavern else found
    legal = (a for a in seat.legal_actions() if (a.kind, a.source) == (kind, source))
    return min(
        (action for action in legal if action.target in (target, NO_TARGET)),
        key=lambda action: (action.target != target, abs(action.position - (move.position or 0))),
        default=None,
    )


def _find(patch: Patch, zone: Sequence[Minion], card: Card | None, place: int) -> int | None:
    if card is None:
        return None
    return min(
        _copies(patch, zone, card),
        key=lambda found: (zone[found].discovers != card.discovers, abs(found - place)),
        default=None,
    )


def _copies(patch: Patch, zone: Sequence[Minion], card: Card) -> list[int]:
    """The places of the zone's copies of a card that are nearest to it in stats."""
    card_id = known_id(patch, card, "minion", "spell", "secret")
    name = card_id and patch.cards[patch.find(card_id, str(patch.type_of(card_id)))].name
    gaps = {
        place: abs((ours.attack or 0) - (card.attack or 0))
        + abs((ours.health or 0) - (card.health or 0))
        for place, ours in enumerate(zone)
        if ours.name == name
    }
    return [place for place, gap in gaps.items() if gap == min(gaps.values())]


def _arranging_as_recorded(seat: Seat, end: Move) -> Moves:
    """Another build may have placed a token elsewhere."""
    left, order = dict(enumerate(seat.board)), []
    for card in end.before.board if end.before else ():
        if copies := _copies(seat.patch, list(left.values()), card):
            order.append(list(left)[copies[0]])
            del left[order[-1]]
    return () if left else arranging(order)

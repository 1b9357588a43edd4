"""The moves of a line, in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arenalab.sims.battlegrounds.engine.lobby import NO_TARGET, Action, Kind, Seat, in_tavern
from arenalab.sims.battlegrounds.formats.fights.minions import short_form


@dataclass(frozen=True)
class Move:
    """One thing for the player to do. Places count from 1, as the moves before leave them."""

    action: str
    """buy, sell, play, magnetise, choose, power, upgrade, refresh, freeze, arrange or end_turn."""
    text: str
    """The move as a sentence."""
    card: str | None = None
    """The name of the card that is bought, sold, played, magnetised or chosen."""
    place: int | None = None
    """Where in the tavern a card is bought, or where on the board one is sold or played."""
    target: str | None = None
    """The name of the minion that the move is aimed at."""


def tell_moves(seat: Seat, actions: Sequence[Action]) -> list[Move]:
    """Applies the actions, but for ending the turn. A run of steps that reorder is one move."""
    moves: list[Move] = []
    for action in actions:
        move, triples = _describe(seat, action), seat.triples
        if action.kind != Kind.END_TURN:
            seat.apply(action)
        if action.kind == Kind.MOVE:
            if moves and moves[-1].action == move.action:
                moves.pop()
            order = "; ".join(minion.name for minion in seat.board)
            move = replace(move, text=f"Arrange the board: {order}.")
        elif action.kind == Kind.BUY and seat.triples > triples:
            move = replace(move, text=f"{move.text} That makes a triple.")
        moves.append(move)
    return moves


def _describe(seat: Seat, action: Action) -> Move:
    kind = action.kind
    word = "arrange" if kind == Kind.MOVE else kind.name.lower()
    zone = {
        Kind.BUY: seat.tavern,
        Kind.SELL: seat.board,
        Kind.PLAY: seat.hand,
        Kind.MAGNETISE: seat.hand,
        Kind.CHOOSE: seat.choices,
    }.get(kind)
    name, card = (
        (None, "") if zone is None else (zone[action.source].name, short_form(zone[action.source]))
    )
    target, aim = _aim(seat, action.target)
    place = action.source + 1 if kind in (Kind.BUY, Kind.SELL) else None
    if kind == Kind.PLAY and seat.hand[action.source].health:
        place = action.position + 1
    on = f" on {aim}" if aim else ""
    texts = {
        Kind.BUY: f"Buy {card}.",
        Kind.SELL: f"Sell {card}, in place {place}.",
        Kind.PLAY: f"Play {card} in place {place}{aim and f', aimed at {aim}'}."
        if place
        else f"Cast {card}{on}.",
        Kind.MAGNETISE: f"Magnetise {card} onto {aim}.",
        Kind.CHOOSE: f"Choose {card}.",
        Kind.POWER: f"Use your hero power, {seat.power}{on and f',{on}'}.",
        Kind.UPGRADE: f"Upgrade to tier {seat.tier + 1}, for {seat.upgrade_cost} gold.",
        Kind.REFRESH: "Refresh the tavern.",
        Kind.FREEZE: "Freeze the tavern.",
        Kind.MOVE: "",
        Kind.END_TURN: "End your turn.",
    }
    return Move(word, texts[kind], name, place, target)


def _aim(seat: Seat, target: int) -> tuple[str | None, str]:
    if target == NO_TARGET:
        return None, ""
    is_offer = target >= in_tavern(0)
    minion = seat.tavern[target - in_tavern(0)] if is_offer else seat.board[target]
    owner = "Bob's" if is_offer else "your"
    return minion.name, f"{owner} {short_form(minion)}"

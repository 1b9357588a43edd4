"""A player's own line, from words to the moves that they mean in the position."""

from collections.abc import Sequence

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.futures import Adviser
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.lines import (
    END_TURN,
    Moves,
    after,
    arranging,
    is_certain,
    minion_cost,
    reseeded,
)
from arenalab.sims.battlegrounds.engine.lobby import NO_TARGET, Action, Kind, Seat, in_tavern
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.formats.fights.fields import refuse, shown
from arenalab.sims.battlegrounds.formats.fights.minions import short_form
from arenalab.sims.battlegrounds.formats.fights.names import name_words
from arenalab.sims.battlegrounds.formats.fights.position import Question
from arenalab.sims.battlegrounds.formats.fights.written_moves import WrittenMove

_DRAWS = 8  # to see whether a random move changes which cards there are


def own_moves(adviser: Adviser, question: Question) -> Moves:
    """The turn ends after the last move, unless that one brings new cards to look at."""
    seat, moves, must_look = after(adviser.seat), list[Action](), False
    for number, written in enumerate(question.line, 1):
        try:
            if must_look or seat.ready:
                raise InputError(
                    "comes after a move with a random result. Stop the line there."
                    if must_look
                    else "comes after the end of the turn."
                )
            for move in _meaning(adviser, tuple(moves), seat, written):
                must_look = move != END_TURN and _brings_new_cards(seat, move)
                seat.apply(move)
                moves.append(move)
        except InputError as error:
            refuse(f"{question.source}: line, move {number}", str(error))
    return tuple(moves) if must_look or seat.ready else (*moves, END_TURN)


def _brings_new_cards(seat: Seat, move: Action) -> bool:
    if is_certain(seat, move) or after(seat, [move]).ready:
        return False
    results = [after(reseeded(seat, draw), [move]) for draw in range(_DRAWS)]
    cards = {tuple(card.name for card in (*s.board, *s.hand, *s.tavern)) for s in results}
    return move.kind == Kind.REFRESH or bool(results[0].choices) or len(cards) > 1


def _meaning(adviser: Adviser, before: Moves, seat: Seat, written: WrittenMove) -> Moves:
    kind = written.kind
    if seat.choices and kind != Kind.CHOOSE:
        raise InputError("a choice is open, so the move must be to choose.")
    if kind == Kind.MOVE and not written.order:
        return arranging(adviser.order(before))
    if kind == Kind.MOVE:
        return arranging(_order(seat.board, written.order))
    zones = {
        Kind.BUY: (seat.tavern, "in the tavern"),
        Kind.SELL: (seat.board, "on your board"),
        Kind.PLAY: (seat.hand, "in your hand"),
        Kind.MAGNETISE: (seat.hand, "in your hand"),
        Kind.CHOOSE: (seat.choices, "on offer"),
    }
    sources = _find(written.card, *zones[kind]) if kind in zones else [0]
    source, position = sources[0], 0
    if kind == Kind.PLAY and seat.hand[source].health:
        position = min((written.place or sizes.MAX_BOARD) - 1, len(seat.board))
    elif kind != Kind.PLAY and written.place:
        source = written.place - 1
        if source not in sources:
            raise InputError(f"{shown(written.card)} is not in place {written.place}.")
    aimed = [Action(kind, source, position, target) for target in _targets(seat, written)]
    legal = [move for move in aimed if seat.is_legal(move)]
    if not legal:
        raise InputError(_obstacle(seat, aimed[0]))
    if len(legal) > 1 and not written.target:
        raise InputError('needs a target. Add "on" and the name of a minion.')
    return (legal[0],)


def _targets(seat: Seat, written: WrittenMove) -> list[int]:
    """Your own minions come before Bob's."""
    mine, bobs = seat.board, seat.tavern
    targets = [*range(len(mine)), *map(in_tavern, range(len(bobs)))]
    if not written.target:
        return [NO_TARGET, *targets]
    if written.targets_offer:
        return [in_tavern(place) for place in _find(written.target, bobs, "in the tavern")]
    return [targets[place] for place in _find(written.target, mine + bobs, "to aim at")]


def _find(text: str, cards: Sequence[Minion], where: str) -> list[int]:
    """The places of the cards that have all these words. They must be of one name."""
    words = set(name_words(text))
    places = [i for i, card in enumerate(cards) if words <= set(name_words(short_form(card)))]
    places = [i for i in places if set(name_words(cards[i].name)) <= words] or places
    if not words or not places:
        there = "; ".join(card.name for card in cards) or "nothing"
        raise InputError(f"no {shown(text)} {where} by then. There is: {there}.")
    if len(names := dict.fromkeys(cards[place].name for place in places)) > 1:
        raise InputError(f"{shown(text)} could be {' or '.join(names)}.")
    return sorted(places, key=lambda place: cards[place].golden)


def _order(board: Sequence[Minion], names: Sequence[str]) -> list[int]:
    if len(names) != len(board):
        raise InputError(f"names {len(names)} minions, and the board has {len(board)} by then.")
    order: list[int] = []
    for name in names:
        left = [place for place in range(len(board)) if place not in order]
        order.append(left[min(_find(name, [board[i] for i in left], "left on your board"))])
    return order


def _obstacle(seat: Seat, move: Action) -> str:
    prices = {
        Kind.BUY: minion_cost(seat),
        Kind.UPGRADE: seat.upgrade_cost,
        Kind.REFRESH: seat.refresh_price,
    }
    if prices.get(move.kind, 0) > seat.gold:
        return f"costs {prices[move.kind]} gold, and you have {seat.gold} by then."
    plays_minion = move.kind in (Kind.PLAY, Kind.MAGNETISE) and seat.hand[move.source].health
    if plays_minion and len(seat.board) == sizes.MAX_BOARD:
        return "your board is full by then."
    if any(legal[:2] == move[:2] for legal in seat.legal_actions()):
        return "cannot be aimed at that minion."
    if move.kind == Kind.POWER and not seat.power:
        return "the position names no hero."
    return f"the rules do not allow it by then, with {seat.gold} gold left."

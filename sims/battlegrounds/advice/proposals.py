"""Lines worth a closer look: the search's, and the strongest for the coming battle alone."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from arenalab.sims.battlegrounds.advice.futures import Draft, Judge, arranging
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.lines import (
    Moves,
    after,
    has_limited_power,
    intents_of,
    is_certain,
    minion_cost,
    reorderings,
    without_power,
)
from arenalab.sims.battlegrounds.engine.lobby import NO_TARGET, Action, Kind, Seat

_BATTLES_TO_SEARCH, _BATTLES_AFTER_AN_OPENING = 6000, 100
_NO_BUDGET = 1 << 60
_MOST_STEPS, _SELLERS, _TARGETS = 5, 3, 2
_HEATS = ((48, 8), (384, 1))  # the battles for each step, and how many steps go on
_BATTLES_TO_ORDER = 1400
_LEAST_GAIN = 0.02  # in safety


def searched_lines(judge: Judge, seconds: float = 0) -> list[Draft]:
    """Those of a full search, and for variety the best after each purchase, choice or upgrade."""
    seat = judge.seat
    battles = _NO_BUDGET if seconds else judge.scaled(_BATTLES_TO_SEARCH)
    drafts = judge.searched((), battles, seconds)
    if has_limited_power(seat) and not seat.power_used:
        judge = replace(judge, seat=without_power(seat))
        drafts += judge.searched((), judge.scaled(_BATTLES_TO_SEARCH))
    for move in seat.legal_actions():
        if move.kind in (Kind.BUY, Kind.CHOOSE, Kind.UPGRADE, Kind.REFRESH):
            opening = judge.draft([move])
            battles = judge.scaled(_BATTLES_AFTER_AN_OPENING)
            drafts += judge.searched(opening.moves, battles)[:1] if opening.ends_turn else [opening]
    return list(dict.fromkeys(drafts))


def strengthened(judge: Judge, opening: Moves) -> Draft:
    """The certain moves, and then step by step whatever helps most in the coming battle."""
    moves = opening
    for _ in range(_MOST_STEPS):
        choosing = bool(after(judge.seat, moves).choices)
        if not choosing:
            moves += arranging(judge.order(moves, judge.scaled(_BATTLES_TO_ORDER)))
        lines = [moves + step for step in _steps(judge, moves)]
        safety: dict[Moves, float] = {}
        for battles, kept in _HEATS:
            safety = {line: judge.safety(line, battles) for line in lines}
            lines = sorted(safety, key=lambda line: -safety[line])[:kept]
        if not lines:
            break
        if not choosing and safety[lines[0]] < judge.safety(moves, battles) + _LEAST_GAIN:
            break
        moves = lines[0]
    intents = [intent for intent in intents_of(judge.seat, moves) if intent.kind != Kind.MOVE]
    return judge.draft(next(iter(reorderings(judge.seat, intents, last_stays=False)), opening))


def _steps(judge: Judge, moves: Moves) -> Iterator[Moves]:
    """A use of the power, or one more card played, after the fewest sales that allow it."""
    seat = after(judge.seat, moves)
    for choice in range(len(seat.choices)):
        if is_certain(seat, move := Action(Kind.CHOOSE, choice)):
            yield (move,)
    if seat.choices:
        return
    if not has_limited_power(seat) or judge.glance(Draft((), True)).deaths.any():
        powers = [move for move in seat.legal_actions() if move.kind == Kind.POWER]
        yield from ((move,) for move in powers if is_certain(seat, move))
    size = len(seat.board)
    room = int(size == sizes.MAX_BOARD)
    shortfall = max(room, minion_cost(seat) - seat.gold)
    sales = [Action(Kind.SELL, place) for place in range(size)]
    sales = [sale for sale in sales if (room or shortfall) and is_certain(seat, sale)]
    sales.sort(key=lambda sale: -judge.safety((*moves, sale), _HEATS[0][0]))

    def selling(count: int) -> Iterator[Moves]:
        """From right to left, so that no sale shifts the next."""
        return combinations(sorted(sales[: max(_SELLERS, count)], reverse=True), count)

    for held, card in enumerate(seat.hand):
        for sold in selling(room if card.health else 0):
            yield from (sold + play for play in _plays(after(seat, sold), held))
    for sold in selling(shortfall):
        paid = after(seat, sold)
        for offer in range(len(paid.tavern)):
            if paid.is_legal(buy := Action(Kind.BUY, offer)) and is_certain(paid, buy):
                bought = after(paid, [buy])
                yield from ((*sold, buy, *play) for play in _plays(bought, len(bought.hand) - 1))


def _plays(seat: Seat, held: int) -> Iterator[Moves]:
    """At either end of the board, and aimed at the minions with the most attack."""
    board = seat.board
    strongest = sorted(range(len(board)), key=lambda place: -(board[place].attack or 0))
    moves = []
    for kind, position in dict.fromkeys(
        [(Kind.PLAY, len(board)), (Kind.PLAY, 0), (Kind.MAGNETISE, 0)]
    ):
        aimed = (Action(kind, held, position, target) for target in (NO_TARGET, *strongest))
        moves += [move for move in aimed if seat.is_legal(move)][:_TARGETS]
    return ((move,) for move in moves if is_certain(seat, move))

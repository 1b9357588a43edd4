"""Mending a line: the best order of its moves, none that is for nothing, and no idle minion.

The network's noise is larger than what many of these faults cost, so rules and battles decide.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from arenalab.sims.battlegrounds.advice.futures import (
    FREEZE,
    NETWORK_ERROR,
    Draft,
    Judge,
    clearly_above,
)
from arenalab.sims.battlegrounds.advice.holdings import Holdings
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.lines import (
    FEW_STATES,
    Intent,
    Moves,
    after,
    intents_of,
    reorderings,
)
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind

_MOST_REPAIRS = 20
_ORDERS_FOUGHT = 3
_ALL_STATES = 32_000  # enough for every order of all but the longest lines
_LEAST_SAFETY = 0.04  # that justifies a sale or an idle minion: two points of win chance
_LEAST_PLACES = 0.02  # that justify a freeze, or a hero power that changes no card
_WORTH_HOLDING = Keyword.BATTLECRY | Keyword.GOLDEN | Keyword.MAGNETIC  # may gain by waiting


def tidied(judge: Judge, draft: Draft) -> Draft:
    """Each repair may allow another, so it goes on until none is left."""
    seen, is_ordered = {draft}, False
    for _ in range(_MOST_REPAIRS):
        mends = (_shorter, _with_hand_played)
        repairs = (new for mend in mends for new in mend(judge, draft) if new not in seen)
        repaired = next(repairs, None)
        if repaired is None and is_ordered:
            break
        is_ordered = repaired is None
        draft = repaired or _in_best_order(judge, draft)
        if is_ordered and draft in seen:
            break
        seen.add(draft)
    return draft


def _holdings(judge: Judge, draft: Draft) -> Holdings:
    """Before a refresh. Any other random move is made, as its size may depend on the order."""
    refreshes = not draft.ends_turn and draft.moves[-1].kind == Kind.REFRESH
    return Holdings.of(after(judge.seat, draft.moves[:-1] if refreshes else draft.moves))


def _orders(
    judge: Judge, intents: Sequence[Intent], ends_turn: bool, states: int = FEW_STATES
) -> list[Draft]:
    drafts = map(judge.draft, reorderings(judge.seat, intents, not ends_turn, states))
    count = sum(intent.kind != Kind.FREEZE for intent in intents)
    return [draft for draft in drafts if len(draft.moves) >= count]


def _in_best_order(judge: Judge, draft: Draft) -> Draft:
    """An order that another beats card for card is out, and battles choose among the rest."""
    intents = intents_of(judge.seat, draft.moves)
    states = judge.scaled(_ALL_STATES, least=_ALL_STATES // 4)
    orders = [draft, *_orders(judge, intents, draft.ends_turn, states)]
    results = {order: _holdings(judge, order) for order in orders}
    unbeaten: list[Draft] = []
    for order, result in results.items():
        is_repeat = any(results[kept].covers(result) for kept in unbeaten)
        if not is_repeat and not any(other.beats(result) for other in results.values()):
            unbeaten.append(order)
    if len(unbeaten) > 1:
        unbeaten = [max(unbeaten[:_ORDERS_FOUGHT], key=lambda order: judge.glance(order).merit)]
    return unbeaten[0]


def _shorter(judge: Judge, draft: Draft) -> Iterator[Draft]:
    """The line without some moves, where it then has all that it had."""
    intents, result = intents_of(judge.seat, draft.moves), _holdings(judge, draft)
    for group in _suspect_groups(intents if draft.ends_turn else intents[:-1]):
        rest = [intent for i, intent in enumerate(intents) if i not in group]
        orders = _orders(judge, rest, draft.ends_turn)
        shorter = next((new for new in orders if _holdings(judge, new).covers(result)), None)
        if shorter is None:
            continue
        old, new = judge.glance(draft), judge.glance(shorter)
        pays_later = intents[group[0]].kind in (Kind.FREEZE, Kind.POWER)
        if pays_later and old.place < new.place - _LEAST_PLACES:
            continue
        if not clearly_above(old.safety, new.safety, _LEAST_SAFETY):
            yield shorter


def _suspect_groups(intents: Sequence[Intent]) -> Iterator[tuple[int, ...]]:
    """Moves that may have been for nothing: a card that came and went, a sale, a freeze."""
    sales = [i for i, intent in enumerate(intents) if intent.kind == Kind.SELL]
    for sale in sales:
        moves = {
            intent.kind: i for i, intent in enumerate(intents) if intent[1] == intents[sale][1]
        }
        came = tuple(moves[kind] for kind in (Kind.BUY, Kind.PLAY) if kind in moves)
        if came:
            # Its token may have been sold as well, or another minion to pay for it.
            others = [(), *((other,) for other in sales if other != sale)]
            for start, other in product(dict.fromkeys([came, came[-1:]]), others):
                yield (sale, *start, *other)
    for i, intent in enumerate(intents):
        if intent.kind in (Kind.SELL, Kind.FREEZE, Kind.POWER):
            yield (i,)


def _with_hand_played(judge: Judge, draft: Draft) -> Iterator[Draft]:
    """The line with one more card of the hand played, unless there is a reason to hold it."""
    certain = draft.moves if draft.ends_turn else draft.moves[:-1]
    seat = after(judge.seat, certain)
    plays = [move for move in seat.legal_actions() if move.kind == Kind.PLAY] if seat.hand else []
    for held, card in enumerate(seat.hand):
        own = [move for move in plays if move.source == held]
        own = [move for move in own if move.position == own[-1].position]
        drafts = [new for move in own for new in _with_move(judge, draft, certain, move)]
        if not drafts:
            continue
        played = max(drafts, key=lambda new: judge.glance(new).merit)
        old, new = judge.glance(draft), judge.glance(played)
        if not card.health:
            gains = clearly_above(new.safety, old.safety, _LEAST_SAFETY)
            is_better = new.merit > old.merit + _LEAST_PLACES or (gains and new.merit > old.merit)
        elif clearly_above(old.safety, new.safety, _LEAST_SAFETY):
            is_better = False
        else:
            may_wait = bool((card.keywords or 0) & _WORTH_HOLDING)
            costs_battle = clearly_above(new.safety, old.safety, _LEAST_SAFETY)
            is_better = costs_battle or not may_wait or new.place < old.place + 2 * NETWORK_ERROR
        if is_better:
            yield played


def _with_move(judge: Judge, draft: Draft, certain: Moves, move: Action) -> list[Draft]:
    """The move comes after the certain ones. A line has room for only one random move."""
    longer = judge.draft((*certain, move))
    if move not in longer.moves[len(certain) - (FREEZE in certain) :]:  # it would kill the hero
        return []
    if draft.ends_turn:
        return [longer]
    if not longer.ends_turn:
        return []
    intents = [*intents_of(judge.seat, longer.moves), intents_of(judge.seat, draft.moves)[-1]]
    return _orders(judge, intents, ends_turn=False)[:1]

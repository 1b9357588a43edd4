"""Lines of moves that are given, and not searched for. See `csrc/include/lines.h`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.battle import Tally
from arenalab.sims.battlegrounds.engine.lobby import (
    NO_TARGET,
    Action,
    Kind,
    Seat,
    in_tavern,
    read_action,
)
from arenalab.sims.battlegrounds.engine.native import ffi, lib
from arenalab.sims.battlegrounds.engine.ratings import compile_ratings
from arenalab.sims.battlegrounds.engine.search import Search
from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.engine.warband import Warband

Moves = tuple[Action, ...]
Futures = NDArray[np.void]
"""Records with the fields of `Future`. Their `tally` is a row with the fields of `Tally`."""

FEW_STATES = 300
"""Enough to find a legal order of some moves near the given one."""

_MOST_ORDERS = 8
_FUTURE = np.dtype(
    [("tally", np.int64, len(Tally._fields)), ("place", np.float64), ("players", np.int64)]
)
_ZONES = {
    Kind.BUY: "tavern",
    Kind.SELL: "board",
    Kind.PLAY: "hand",
    Kind.MAGNETISE: "hand",
    Kind.CHOOSE: "choices",
}


class Intent(NamedTuple):
    """A move by the numbers of the cards that it names, whatever their places."""

    kind: Kind
    card: int = lib.NO_CARD
    target: int = lib.NO_CARD
    targets_offer: bool = False


def after(seat: Seat, moves: Sequence[Action] = ()) -> Seat:
    """The seat in a copy of its lobby, once it has made the moves."""
    copy = Seat(seat.lobby.copy(), seat.index)
    for move in moves:
        copy.apply(move)
    return copy


def is_certain(seat: Seat, move: Action) -> bool:
    """Whether a legal move has one result, after which the player can go on without looking."""
    return bool(lib.bg_is_certain(seat.lobby.c, seat.index, move))


def intents_of(start: Seat, moves: Sequence[Action]) -> list[Intent]:
    seat, intents = after(start), []
    for move in moves:
        zone = _ZONES.get(move.kind)
        intent = Intent(move.kind, getattr(seat.c, zone)[move.source].card if zone else lib.NO_CARD)
        if move.target >= in_tavern(0):
            offer = seat.c.tavern[move.target - in_tavern(0)]
            intent = intent._replace(target=offer.card, targets_offer=True)
        elif move.target != NO_TARGET:
            intent = intent._replace(target=seat.c.board[move.target].card)
        intents.append(intent)
        seat.apply(move)
    return intents


def reorderings(
    seat: Seat, intents: Sequence[Intent], last_stays: bool, states: int = FEW_STATES
) -> list[Moves]:
    """The legal orders that leave the most stats, best first. Only a last move may be random.

    It stops at this many states, having tried the orders that start most like the given one.
    """
    lines = ffi.new("Line[]", _MOST_ORDERS)
    count = lib.bg_reorder_moves(
        seat.lobby.c,
        seat.index,
        list(intents),
        len(intents),
        last_stays,
        states,
        lines,
        _MOST_ORDERS,
    )
    if count < 0:
        raise MemoryError("There is no memory to try the orders of a line's moves.")
    return [tuple(map(read_action, line.moves[0 : line.count])) for line in lines[0:count]]


def sample_futures(
    search: Search, network: Network, moves: Sequence[Action], count: int, order: Warband | None
) -> Futures:
    """The moves, the rest of the turn by the network, and the search's battles, `count` times.

    Where the network ends the turn, it keeps the minions of `order` in that order.
    """
    board = order.c.board[0 : order.c.board_count] if order else ()
    cards = ffi.new(f"uint16_t[{lib.MAX_BOARD}]", [minion.card for minion in board])
    futures = ffi.new("Future[]", count)
    lib.bg_sample_futures(
        *search._arguments(), network.c, list(moves), len(moves), cards, futures, count
    )
    return np.frombuffer(ffi.buffer(futures), _FUTURE)


def look_ahead(
    search: Search, network: Network, moves: Sequence[Action], turns: int, count: int
) -> NDArray[np.float64]:
    """The expected place in each future, once the network has played this many more turns."""
    places = ffi.new("double[]", count)
    lib.bg_look_ahead(
        *search._arguments(), network.c, list(moves), len(moves), turns, places, count
    )
    return np.frombuffer(ffi.buffer(places), np.float64)


def lasting_gains(seat: Seat) -> tuple[int, ...]:
    """The counters that outlast the turn, each signed so that more is better."""
    state = seat.c
    counters = (state.tier, state.health, -state.upgrade_cost, state.free_refreshes)
    return (*counters, state.ongoing_count, *state.offer_attack, *state.offer_health)


def power_progress(seat: Seat) -> int:
    """What the hero power has counted."""
    return int(seat.c.power_counter)


def minion_cost(seat: Seat) -> int:
    return int(seat.c.minion_cost)


def has_limited_power(seat: Seat) -> bool:
    """Whether its hero power can be used only a few times in a game."""
    patch, counter = seat.patch.c, ffi.offsetof("Seat", "power_counter")
    power = patch.cards[seat.c.power]
    conditions = [patch.effects[power.first_condition + i] for i in range(power.condition_count)]
    return any(c.a.variable == lib.VAR_COUNTER and c.a.counter == counter for c in conditions)


def is_too_early_for_power(seat: Seat) -> bool:
    """Whether it has a limited power that the scripted expert would keep for a later turn."""
    earliest: int = compile_ratings(seat.patch)[seat.c.power].earliest_turn
    return seat.lobby.turn < earliest and has_limited_power(seat)


def without_power(seat: Seat) -> Seat:
    """A copy that cannot use its hero power this turn."""
    copy = after(seat)
    copy.c.power_used = 1
    return copy

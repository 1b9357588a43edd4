"""Lines of moves that are given, and not searched for. See `csrc/include/lines.h`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.battle import Tally
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, Seat
from arenalab.sims.battlegrounds.engine.native import ffi, lib
from arenalab.sims.battlegrounds.engine.search import Search
from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.engine.warband import Warband

Moves = tuple[Action, ...]
Futures = NDArray[np.void]
"""Records with the fields of `Future`. Their `tally` is a row with the fields of `Tally`."""

END_TURN, FREEZE = Action(Kind.END_TURN), Action(Kind.FREEZE)

_FUTURE = np.dtype(
    [
        ("tally", np.int64, len(Tally._fields)),
        ("place", np.float64),
        ("ahead", np.float64),
        ("stats", np.int64),
    ]
)


def after(seat: Seat, moves: Sequence[Action] = ()) -> Seat:
    """The seat in a copy of its lobby, once it has made the moves."""
    copy = Seat(seat.lobby.copy(), seat.index)
    for move in moves:
        copy.apply(move)
    return copy


def reseeded(seat: Seat, seed: int) -> Seat:
    """The same seat in a copy of its lobby, with other luck."""
    copy = after(seat)
    copy.lobby.reseed(seed)
    return copy


def is_certain(seat: Seat, move: Action) -> bool:
    """Whether a legal move has one result, after which the player can go on without looking."""
    return bool(lib.bg_is_certain(seat.lobby.c, seat.index, move))


def up_to_chance(start: Seat, moves: Sequence[Action]) -> Moves:
    """The moves up to the first one that has a random result, or ends the turn."""
    seat = after(start)
    for count, move in enumerate(moves, 1):
        if not is_certain(seat, move):
            return tuple(moves[:count])
        seat.apply(move)
    return tuple(moves)


def arranging(order: Sequence[int]) -> Moves:
    """The moves that put the minions, counted from 0, in this order."""
    board, moves = sorted(order), []
    for place, minion in enumerate(order):
        if board[place] != minion:
            moves.append(Action(Kind.MOVE, board.index(minion), place))
            board.insert(place, board.pop(board.index(minion)))
    return tuple(moves)


def sample_futures(
    search: Search, network: Network, moves: Sequence[Action], count: int, order: Warband | None
) -> Futures:
    """Up to `count` of the search's rollouts of these moves, which share its budget.

    Where the network ends the turn, it keeps the minions of `order` in that order.
    """
    futures, like = ffi.new("Future[]", count), order.c if order else ffi.NULL
    sampled = lib.bg_sample_futures(
        *search.arguments(network), network.c, list(moves), len(moves), like, futures, count
    )
    return np.frombuffer(ffi.buffer(futures), _FUTURE)[:sampled]


def minion_cost(seat: Seat) -> int:
    return int(seat.c.minion_cost)

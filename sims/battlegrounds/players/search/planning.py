"""Searching from any position, and playing a turn by it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, Seat
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.opponents import gallery_of
from arenalab.sims.battlegrounds.engine.ratings import compile_lore
from arenalab.sims.battlegrounds.engine.value.network import fitted_network
from arenalab.sims.battlegrounds.players.bots import read_action
from arenalab.sims.battlegrounds.players.search.settings import PaperSearch, SearchSettings
from arenalab.sims.errors import InputError
from arenalab.sims.seeds import named_seed

_NO_BUDGET = 1 << 60


@dataclass(frozen=True)
class Line:
    """Moves to make in order. Each counts places as the moves before it leave them.

    The last move ends the turn, or else is one such as a refresh, after which the player must look
    and search again.
    """

    moves: tuple[Action, ...]
    value: float
    """Higher is better. Its scale is the search's own."""
    expected: tuple[int, ...]
    """The seat's fingerprint before each move. Where chance has changed it, the line is void."""

    def move_for(self, seat: Seat) -> Action | None:
        """The next move, if the seat is as this line imagined it at some point."""
        fingerprint = lib.bg_fingerprint(seat.lobby.c, seat.index)
        return dict(zip(self.expected, self.moves, strict=True)).get(fingerprint)


@dataclass(frozen=True)
class Plan:
    """The result of one search."""

    best: Line
    alternatives: tuple[Line, ...]
    """The next best lines, best first."""
    nodes: int
    battles: int


def plan_turn(
    settings: SearchSettings,
    seat: Seat,
    *,
    opponent: CData | None = None,
    seed: int = 0,
    seconds: float | None = None,
) -> Plan:
    """Search the rest of a seat's turn, leaving its lobby as it is.

    `opponent` is a `Seat *` for a known board. With `seconds`, the clock replaces the budget.
    """
    if seat.c.ready:
        raise InputError("This seat has ended its turn, so there is nothing to plan.")
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError(f"A search needs more than 0 seconds, and a finite time, not {seconds}.")
    search = _new_search(seat, opponent, seed)
    search.battles, search.seconds = (_NO_BUDGET, seconds) if seconds else (settings.battles, 0)
    plan = ffi.new("Plan *")
    if not _run(settings, seat, search, plan):
        raise MemoryError("There is no memory for the search's tree. Give it a smaller budget.")
    best, *others = (_read_line(line) for line in plan.lines[0 : plan.line_count])
    return Plan(best, tuple(others), plan.nodes, plan.battles)


class SearchPlayer:
    """Gives one seat's moves, and searches again whenever the game departs from its plan."""

    def __init__(
        self, settings: SearchSettings, *, opponent: CData | None = None, seed: int = 0
    ) -> None:
        self._settings, self._opponent, self._seed = settings, opponent, seed
        self.plans: list[Plan] = []

    def __call__(self, seat: Seat) -> Action:
        move = self.plans[-1].best.move_for(seat) if self.plans else None
        if move is not None:
            return move
        seed = named_seed(self._seed, len(self.plans))
        self.plans.append(plan_turn(self._settings, seat, opponent=self._opponent, seed=seed))
        return self.plans[-1].best.moves[0]


def play_turn(player: Callable[[Seat], Action], seat: Seat) -> list[Action]:
    """Play a seat's turn to its end, and return the moves."""
    moves = []
    while not seat.c.ready:
        out_of_time = seat.c.actions >= lib.MAX_TURN_ACTIONS and not seat.c.choice_count
        moves.append(Action(Kind.END_TURN) if out_of_time else player(seat))
        seat.apply(moves[-1])
    return moves


def plan_order(
    seat: Seat, *, battles: int, opponent: CData | None = None, seed: int = 0
) -> tuple[int, ...]:
    """The best order found for the board as it stands: present positions, from left to right."""
    order = ffi.new("int[]", lib.MAX_BOARD)
    search = _new_search(seat, opponent, seed)
    search.battles = battles
    lib.bg_search_order(seat.lobby.c, seat.index, search, order)
    return tuple(order[0 : seat.c.board_count])


def _new_search(seat: Seat, opponent: CData | None, seed: int) -> CData:
    lobby = seat.lobby
    search = ffi.new("Search *")
    search.lore = compile_lore(lobby.patch)
    search.gallery = gallery_of(lobby.patch, bool(seat.c.hero) or lobby.turn == 0)
    search.opponent = ffi.NULL if opponent is None else opponent
    search.seed = seed % 2**64
    return search


def _run(settings: SearchSettings, seat: Seat, search: CData, plan: CData) -> bool:
    position = (seat.lobby.c, seat.index, search)
    if isinstance(settings, PaperSearch):
        constants = (settings.battles_per_node, settings.exploration)
        return bool(lib.bg_search_as_paper(*position, *constants, plan))
    return bool(lib.bg_search(*position, fitted_network(seat.lobby.patch).c, plan))


def _read_line(line: CData) -> Line:
    moves = tuple(read_action(move) for move in line.moves[0 : line.count])
    return Line(moves, line.value, tuple(line.expected[0 : line.count]))

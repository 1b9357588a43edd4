"""The calls into the C searches. Each works on a copy of what the seat's player knows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from arenalab.sims.battlegrounds.engine.lobby import Action, Seat, read_action
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.opponents import opponent_pool, played_pool
from arenalab.sims.battlegrounds.engine.ratings import compile_ratings
from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.engine.warband import Warband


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
        """The next move, if the seat is as this line expected it at some point."""
        return dict(zip(self.expected, self.moves, strict=True)).get(seat.fingerprint)


@dataclass(frozen=True)
class Plan:
    """The result of one search."""

    best: Line
    alternatives: tuple[Line, ...]
    """The next best lines, best first. Those of `mcts` each take other cards or level otherwise."""
    nodes: int
    battles: int


class Search(NamedTuple):
    """One search of a seat's turn. It stops at `battles`, or at `seconds` unless that is 0."""

    seat: Seat
    opponent: Warband | None
    """None stands for the warbands that are typical of the turn."""
    seed: int
    battles: int
    seconds: float = 0
    other_healths: tuple[int, ...] = ()
    """For a seat that is alone in its lobby: of each other player left, with 0 for one unknown."""
    opponents: CData | None = None
    """An `OpponentPool *` to take the place of the typical warbands."""
    for_battle: bool = False
    """Whether `by_value` plays for the coming battle, against the opponents of `as_paper`."""

    def by_value(self, network: Network) -> Plan:
        return self._plan(lib.bg_search, network.c, network=network)

    def as_paper(self, battles_per_node: int, exploration: float) -> Plan:
        return self._plan(lib.bg_search_as_paper, battles_per_node, exploration)

    def order(self, network: Network) -> tuple[int, ...]:
        """The best order found for the board as it stands: present positions, left to right."""
        order = ffi.new("int[]", lib.MAX_BOARD)
        lib.bg_search_order(*self.arguments(network), network.c, order)
        return tuple(order[0 : self.seat.c.board_count])

    def _plan(
        self, search: Callable[..., bool], *settings: object, network: Network | None = None
    ) -> Plan:
        plan = ffi.new("Plan *")
        if not search(*self.arguments(network), *settings, plan):
            raise MemoryError("There is no memory for the search's tree. Give it a smaller budget.")
        best, *others = (_read_line(line) for line in plan.lines[0 : plan.line_count])
        return Plan(best, tuple(others), plan.nodes, plan.battles)

    def arguments(self, network: Network | None = None) -> tuple[CData, int, CData]:
        """The lobby, the seat and the `Search *` that each call into C starts with."""
        seat, search = self.seat, ffi.new("Search *")
        search.ratings = compile_ratings(seat.patch)
        heroes = bool(seat.hero) or seat.lobby.turn == 0
        search.opponents = self.opponents or (
            played_pool(network, heroes)
            if network and not self.for_battle
            else opponent_pool(seat.patch, heroes)
        )
        if self.other_healths:
            search.players, search.healths = len(self.other_healths) + 1, self.other_healths
        search.opponent = self.opponent.c if self.opponent else ffi.NULL
        search.seed, search.battles, search.seconds = self.seed % 2**64, self.battles, self.seconds
        search.for_battle = self.for_battle
        return seat.lobby.c, seat.index, search


def _read_line(line: CData) -> Line:
    moves = tuple(read_action(move) for move in line.moves[0 : line.count])
    return Line(moves, line.value, tuple(line.expected[0 : line.count]))

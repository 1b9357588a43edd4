"""The other players of a lobby, as far as one player knows them."""

from collections.abc import Sequence
from statistics import fmean

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lobby import Lobby, Seat
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.opponents import typical_opponents
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.value.network import Network, fitted_network
from arenalab.sims.battlegrounds.engine.warband import Warband

OpponentPool = CData
"""An `OpponentPool *`, which only the engine looks into."""


def among(
    seat: Seat,
    healths: Sequence[int],
    tiers: Sequence[int] = (),
    meets_first: bool = False,
    network: Network | None = None,
) -> Seat:
    """A lobby's only seat, in a copy with other players. A tier of 0, or none, is typical."""
    network = network or fitted_network(seat.patch)
    warbands = typical_opponents(seat.patch, seat.lobby.turn, network=network)
    typical = round(fmean(other.tier for other in warbands))
    lobby = seat.lobby.copy()
    lobby.c.seat_count = lobby.c.alive = 1 + len(healths)
    for index, health in enumerate(healths, 1):
        lib.bg_blank_seat(lobby.c.seats + index, seat.patch.c)
        lobby.c.seats[index].health = health
        lobby.c.seats[index].tier = (tiers[index - 1] if index <= len(tiers) else 0) or typical
    if meets_first:
        lobby.c.seats[0].opponent = 1
    return Seat(lobby, 0)


def remember(seat: Seat, last_opponent: Warband) -> None:
    """Some cards take from the last opponent's warband."""
    seat.c.seen, seat.c.seen_count = last_opponent.c.board, last_opponent.c.board_count


def with_health(warband: Warband, health: int) -> Warband:
    copy = Warband(warband.patch, ffi.new("Seat *", warband.c[0]))
    copy.c.health = health
    return copy


def pool_of(warbands: Sequence[Warband], turn: int, typical: OpponentPool) -> OpponentPool:
    """A pool that has these warbands in the place of the turn's typical ones."""
    pool = ffi.new("OpponentPool *", typical[0])
    row = lib.bg_opponents_row(pool, turn)
    for board in range(pool.counts[row]):
        pool.boards[row][board] = warbands[board % len(warbands)].c[0]
    return pool


def choosing_hero(patch: Patch, heroes: Sequence[str], tribes: Tribe) -> Seat:
    """The only seat of a game that has yet to start, with these heroes on offer."""
    (seat,) = Lobby(0, seats=1, tribes=tribes, patch=patch).seats
    seat.fill_zone("choices", heroes)
    return seat

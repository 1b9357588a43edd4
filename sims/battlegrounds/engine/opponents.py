"""Typical warbands of each turn, from simulated lobbies."""

from functools import cache, lru_cache

from arenalab.sims.battlegrounds.engine.lobby import Lobby
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.ratings import compile_ratings
from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.engine.value.self_play import Entrant, Table
from arenalab.sims.battlegrounds.engine.warband import Warband

_LOBBIES = 64
_PLAYED_LOBBIES = 20
_SEED = 20210415


@cache
def opponent_pool(patch: Patch, heroes: bool) -> CData:
    """An `OpponentPool *` of scripted experts, which is the same in every process."""
    patch.require_tavern("typical opponents")
    pool = ffi.new("OpponentPool *")
    lib.bg_fill_opponents(pool, patch.c, compile_ratings(patch), heroes, _LOBBIES, _SEED)
    return pool


@lru_cache(8)
def played_pool(network: Network, heroes: bool) -> CData:
    """As `opponent_pool`, from lobbies in which the network plays every seat."""
    pool = ffi.new("OpponentPool *")
    table = Table(network.patch, warbands=pool)
    for seed in range(_SEED, _SEED + _PLAYED_LOBBIES):
        lobby = Lobby(
            seed, hero_choices=4 * heroes, last_turn=lib.OPPONENT_TURNS, patch=network.patch
        )
        table.play(lobby, lib.MAX_SEATS * [Entrant(network)], seed)
    return pool


def typical_opponents(
    patch: Patch, turn: int, heroes: bool = True, network: Network | None = None
) -> list[Warband]:
    """The warbands that a search with this network, or with none, samples its opponent from."""
    pool = played_pool(network, heroes) if network else opponent_pool(patch, heroes)
    row = lib.bg_opponents_row(pool, turn)
    return [Warband(patch, pool.boards[row] + board) for board in range(pool.counts[row])]

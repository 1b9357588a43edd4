"""Typical warbands of each turn, from simulated lobbies of scripted experts."""

from functools import cache

from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.ratings import compile_ratings
from arenalab.sims.battlegrounds.engine.warband import Warband

_LOBBIES = 64
_SEED = 20210415


@cache
def opponent_pool(patch: Patch, heroes: bool) -> CData:
    """An `OpponentPool *`, which is the same in every process."""
    pool = ffi.new("OpponentPool *")
    lib.bg_fill_opponents(pool, patch.c, compile_ratings(patch), heroes, _LOBBIES, _SEED)
    return pool


def typical_opponents(patch: Patch, turn: int, heroes: bool = True) -> list[Warband]:
    """The warbands that the searches sample their opponent from on this turn."""
    pool = opponent_pool(patch, heroes)
    row = lib.bg_opponents_row(pool, turn)
    return [Warband(patch, pool.boards[row] + board) for board in range(pool.counts[row])]

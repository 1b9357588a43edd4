"""Typical warbands of each turn, from simulated lobbies of scripted experts."""

from functools import cache

from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.ratings import compile_lore

_LOBBIES = 64
_SEED = 20210415


@cache
def gallery_of(patch: Patch, heroes: bool) -> CData:
    """A `Gallery *`, which is the same in every process."""
    gallery = ffi.new("Gallery *")
    lib.bg_fill_gallery(gallery, patch.c, compile_lore(patch), heroes, _LOBBIES, _SEED)
    return gallery


def typical_opponents(patch: Patch, turn: int, heroes: bool = True) -> list[CData]:
    """A `Seat *` for each warband that the searches imagine meeting on this turn."""
    gallery = gallery_of(patch, heroes)
    row = lib.bg_gallery_row(gallery, turn)
    return [gallery.boards[row] + board for board in range(gallery.counts[row])]

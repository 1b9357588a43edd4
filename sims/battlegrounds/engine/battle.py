"""Imagined battles between two seats, which may be of a lobby or described by hand."""

from collections.abc import Sequence
from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.minion import Minion, make_minion
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.errors import InputError


class Tally(NamedTuple):
    """Sums over battles, from the first seat's side."""

    battles: int
    wins: int
    ties: int
    losses: int
    damage_dealt: int
    damage_taken: int
    damage_dealt_squared: int
    damage_taken_squared: int
    lethal_wins: int
    lethal_losses: int
    unfinished: int


def describe_seat(
    patch: Patch,
    board: Sequence[Minion | str],
    *,
    tier: int = 1,
    health: int | None = None,
    hero: str | None = None,
    power_used: bool = False,
    secrets: Sequence[str] = (),
) -> CData:
    """A new `Seat *`. The board's stats are as displayed, with this side's auras included."""
    if len(board) > lib.MAX_BOARD:
        raise InputError(f"a board holds {lib.MAX_BOARD} minions at most, not {len(board)}.")
    seat = ffi.new("Seat *")
    lib.bg_blank_seat(seat, patch.c)
    seat.tier = tier
    if hero is not None:
        seat.hero = patch.find(hero, "hero")
        seat.power = patch.c.cards[seat.hero].power
        seat.health = seat.max_health = patch.c.cards[seat.hero].health
    if health is not None:
        seat.health = health
    seat.power_used = power_used
    seat.ongoing = [patch.find(name, "secret") for name in secrets]
    seat.ongoing_count = len(secrets)
    for position, minion in enumerate(board):
        made = make_minion(patch, minion)
        seat.board[position] = made[0]
    seat.board_count = len(board)
    lib.bg_adopt_auras(patch.c, seat, ffi.NULL)
    return seat


def simulate(
    patch: Patch, first: CData, second: CData, battles: int, seed: int, tribes: Tribe = Tribe.ALL
) -> Tally:
    tally = ffi.new("Tally *")
    lib.bg_simulate(patch.c, first, second, tribes, battles, ffi.new("Rng *", [seed]), tally)
    return Tally(*(getattr(tally, field) for field in Tally._fields))

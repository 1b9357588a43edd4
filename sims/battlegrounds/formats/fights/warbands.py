"""One side of a fight, from a player's keys to the engine's seat."""

from typing import NamedTuple

from arenalab.sims.battlegrounds.engine.battle import describe_seat
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, refuse
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_HEALTH
from arenalab.sims.battlegrounds.formats.fights.minions import Written, make_card, read_cards
from arenalab.sims.battlegrounds.formats.fights.names import CardNames

KEYS = ("tier", "board", "hero", "health", "power", "power_used", "secrets")


class Warband(NamedTuple):
    tier: int
    board: tuple[Written, ...]
    hero: str | None = None
    health: int | None = None
    power: str | None = None
    """In the place of the hero's own."""
    power_used: bool = False
    secrets: tuple[str, ...] = ()


def read_warband(fields: Fields, names: CardNames) -> Warband:
    """Reads `KEYS`, among which `fields` may have others."""
    board = read_cards(fields, "board", names, lib.MAX_BOARD)
    secrets = tuple(
        names.find(secret, fields.at("secrets"), "secret").name
        for secret in fields.items("secrets", lib.MAX_ONGOING)
    )
    if len(set(secrets)) < len(secrets):
        refuse(fields.at("secrets"), "a player cannot have the same secret twice.")
    hero, power = (
        names.find(fields[key], fields.at(key), key).name if key in fields else None
        for key in ("hero", "power")
    )
    if fields.flag("power_used") and not power:
        fields.require("hero", "Without it, power_used means nothing.")
    fields.require("tier", "It is the tavern tier, which counts toward damage.")
    return Warband(
        tier=fields.number("tier", 1, lib.MAX_TIER),
        board=board,
        hero=hero,
        health=fields.optional_number("health", 1, MAX_HEALTH),
        power=power,
        power_used=fields.flag("power_used"),
        secrets=secrets,
    )


def read_side(given: object, place: str, names: CardNames) -> Warband:
    """A side with no other keys. Its board may be empty, but not forgotten."""
    fields = Fields(names.rejoin_keys(given), place, KEYS)
    if not fields.mentions("board"):
        fields.require("board", "Write `board: []` for an empty one.")
    return read_warband(fields, names)


def make_seats(patch: Patch, *sides: Warband) -> list[CData]:
    """A new `Seat *` for one side, or for each of two that face each other.

    Written stats include the auras of these sides. A stat that was left out gains them here.
    """
    seats = [_make_seat(patch, side) for side in sides]
    lib.bg_adopt_auras(patch.c, seats[0], seats[1] if len(seats) > 1 else ffi.NULL)
    for side, seat in zip(sides, seats, strict=True):
        for written, minion in zip(side.board, seat.board, strict=False):
            if written.minion.attack is None:
                minion.attack += minion.aura_attack
            if written.minion.health is None:
                minion.health = minion.max_health = minion.health + minion.aura_health
    return seats


def _make_seat(patch: Patch, side: Warband) -> CData:
    seat = describe_seat(
        patch,
        [],
        tier=side.tier,
        health=side.health,
        hero=side.hero,
        power_used=side.power_used,
        secrets=side.secrets,
    )
    if side.power:
        seat.power = patch.find(side.power, "power")
    for position, written in enumerate(side.board):
        made = make_card(patch, written)
        seat.board[position] = made[0]
    seat.board_count = len(side.board)
    return seat

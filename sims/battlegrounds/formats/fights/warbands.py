"""One side of a fight, from a player's keys."""

from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, refuse
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_HEALTH
from arenalab.sims.battlegrounds.formats.fights.minions import read_cards
from arenalab.sims.battlegrounds.formats.fights.names import CardNames

KEYS = ("tier", "board", "hero", "health", "power", "power_used", "secrets")


def read_warband(fields: Fields, names: CardNames) -> Position:
    """Reads `KEYS`, among which `fields` may have others."""
    board = read_cards(fields, "board", names, sizes.MAX_BOARD)
    secrets = tuple(
        names.find(secret, fields.at("secrets"), "secret").name
        for secret in fields.items("secrets", sizes.MAX_ONGOING)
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
    return Position(
        tier=fields.number("tier", 1, sizes.MAX_TIER),
        board=board,
        hero=hero,
        health=fields.optional_number("health", 1, MAX_HEALTH),
        power=power,
        power_used=fields.flag("power_used"),
        secrets=secrets,
    )


def read_side(given: object, place: str, names: CardNames) -> Position:
    """A side with no other keys. Its board may be empty, but not forgotten."""
    fields = Fields(names.rejoin_keys(given), place, KEYS)
    if not fields.mentions("board"):
        fields.require("board", "Write `board: []` for an empty one.")
    return read_warband(fields, names)

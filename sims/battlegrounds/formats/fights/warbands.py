"""One side of a fight, from a player's keys."""

from pydantic_core import CoreSchema

from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.formats.fights import fields
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, require
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_HEALTH
from arenalab.sims.battlegrounds.formats.fights.minions import cards_schema
from arenalab.sims.battlegrounds.formats.fights.names import CardNames
from arenalab.sims.errors import InputError


def warband_keys(names: CardNames) -> dict[str, CoreSchema]:
    def named(card_type: str) -> CoreSchema:
        return fields.read_by(lambda name: names.find(name, card_type).name)

    return {
        "tier": fields.whole_number(1, sizes.MAX_TIER),
        "board": cards_schema(names, sizes.MAX_BOARD, "minion"),
        "hero": named("hero"),
        "health": fields.whole_number(1, MAX_HEALTH),
        "power": named("power"),
        "power_used": fields.FLAG,
        "secrets": fields.after(tuple, fields.list_of(sizes.MAX_ONGOING, named("secret"))),
    }


def read_warband(values: Fields) -> Position:
    """From `warband_keys`, and any other keys that name a field of a position."""
    require(values, "tier", "It is the tavern tier, which counts toward damage.")
    given = {key: values[key] for key in Position._fields if values.get(key) is not None}
    warband = Position(**given)
    if len(set(warband.secrets)) < len(warband.secrets):
        raise InputError("a player cannot have the same secret twice.")
    if warband.power_used and not warband.power:
        require(values, "hero", "Without it, power_used means nothing.")
    return warband


def side_schema(names: CardNames) -> CoreSchema:
    """A side with no other keys. Its board may be empty, but not forgotten."""

    def read(values: Fields) -> Position:
        if "board" not in values:
            require(values, "board", "Write `board: []` for an empty one.")
        return read_warband(values)

    return fields.group(warband_keys(names), read, names.rejoin_keys)

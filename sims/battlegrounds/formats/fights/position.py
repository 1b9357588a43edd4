"""A position in the recruit phase, from a player's keys."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from pydantic_core import SchemaValidator

from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.formats.fights import fields, warbands
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, refuse, require, spelling
from arenalab.sims.battlegrounds.formats.fights.fight import (
    Fight,
    lobby_keys,
    make_fight,
    read_patch,
    read_tribe,
)
from arenalab.sims.battlegrounds.formats.fights.minions import cards_schema
from arenalab.sims.battlegrounds.formats.fights.names import CardNames
from arenalab.sims.errors import InputError

_MOST_COUNTED = 1000


def parse_position(given: object, source: str) -> Fight:
    """The coming fight, whose `player` has the whole position. `source` starts any message."""
    keys = _flatten(given, source)
    fight: Fight = fields.validate(_validator(read_patch(keys, source)), keys, source)
    return fight


@cache
def _validator(names: CardNames) -> SchemaValidator:
    keys = {
        **lobby_keys(names),
        **warbands.warband_keys(names),
        "gold": fields.whole_number(0, names.patch.rules.max_gold),
        "tavern": cards_schema(names, sizes.MAX_TAVERN, "minion"),
        "hand": cards_schema(names, sizes.MAX_HAND, "minion", "spell"),
        "discover": cards_schema(names, sizes.MAX_CHOICES, "minion", "spell", "secret", "power"),
        "upgrade_cost": fields.whole_number(0, _MOST_COUNTED),
        "free_refreshes": fields.whole_number(0, _MOST_COUNTED),
        "power_counter": fields.around(_read_power_counter, fields.whole_number(0, _MOST_COUNTED)),
    }
    return SchemaValidator(fields.group(keys, partial(_read_position, names), names.rejoin_keys))


def _read_position(names: CardNames, values: Fields) -> Fight:
    require(values, "turn")
    if "tavern" not in values:
        require(values, "tavern", "Write `tavern: []` if Bob has nothing left.")
    counters = {key: values.get(key) or 0 for key in ("free_refreshes", "power_counter")}
    player = warbands.read_warband(values | counters | {"choices": values.get("discover")})
    _refuse_triples(names.patch, player)
    return make_fight(names.patch, player, values)


def _flatten(given: Any, place: str) -> Any:
    """The player's keys may stand under `player`, as in a fight."""
    if not isinstance(given, Mapping):
        return given
    flat: dict[Any, Any] = {}
    for key, value in given.items():
        is_group = spelling(str(key)) == "player" and isinstance(value, Mapping)
        for inner, item in value.items() if is_group else [(key, value)]:
            if inner in flat:
                refuse(place, "a key is given both under player and beside it.")
            flat[inner] = item
    return flat


def _read_power_counter(given: object, read_number: Any) -> int:
    """A number, or the tribe that The Rat King favours this turn."""
    is_word = isinstance(given, str) and given.strip().isalpha()
    return int(read_tribe(given) if is_word else read_number(given))


def _refuse_triples(patch: Patch, position: Position) -> None:
    held = (*position.board, *position.hand)
    plain = Counter(m.name for m in held if not m.golden and patch.type_of(m.name) == "minion")
    for name, copies in plain.items():
        if copies >= 3:
            raise InputError(
                f"three of {name} on the board and in hand would be one golden {name}."
            )

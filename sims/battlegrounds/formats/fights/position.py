"""A position in the recruit phase, from a player's keys."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.formats.fights import warbands
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, refuse, spelling
from arenalab.sims.battlegrounds.formats.fights.fight import (
    MAX_TURN,
    Fight,
    read_opponent,
    read_patch,
    read_tribe,
    read_tribes,
)
from arenalab.sims.battlegrounds.formats.fights.minions import read_cards

_KEYS = (
    *("turn", "gold", "tavern", "hand", "discover", "opponent", "tribes", "patch"),
    *("upgrade_cost", "free_refreshes", "power_counter"),
    *warbands.KEYS,
)
_MOST_COUNTED = 1000


def parse_position(given: object, source: str) -> Fight:
    """The coming fight, whose `player` has the whole position. `source` starts any message."""
    place = f"{source}:"
    keys = _flatten(given, place)
    names = read_patch(Fields(_only_patch(keys), place, _KEYS))
    fields = Fields(names.rejoin_keys(keys), place, _KEYS)
    turn = fields.number("turn", 1, MAX_TURN)
    player = warbands.read_warband(fields, names)
    if not fields.mentions("tavern"):
        fields.require("tavern", "Write `tavern: []` if Bob has nothing left.")
    opponent, tribes = read_opponent(fields, names), read_tribes(fields)
    player = player._replace(
        gold=fields.optional_number("gold", 0, names.patch.rules.max_gold),
        tavern=read_cards(fields, "tavern", names, sizes.MAX_TAVERN),
        hand=read_cards(fields, "hand", names, sizes.MAX_HAND, ("minion", "spell")),
        choices=read_cards(
            fields, "discover", names, sizes.MAX_CHOICES, ("minion", "spell", "secret", "power")
        ),
        upgrade_cost=fields.optional_number("upgrade_cost", 0, _MOST_COUNTED),
        free_refreshes=fields.optional_number("free_refreshes", 0, _MOST_COUNTED) or 0,
        power_counter=_read_power_counter(fields),
    )
    _refuse_triples(names.patch, player, place)
    return Fight(names.patch, player, opponent, turn, tribes)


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


def _only_patch(keys: Any) -> Any:
    """The patch must be known first, as it takes card names to mend the other keys."""
    if not isinstance(keys, Mapping):
        return keys
    return {key: value for key, value in keys.items() if spelling(str(key)) == "patch"}


def _read_power_counter(fields: Fields) -> int:
    """A number, or the tribe that The Rat King favours this turn."""
    given = fields.get("power_counter")
    if isinstance(given, str) and given.strip().isalpha():
        return int(read_tribe(given, fields.at("power_counter")))
    return fields.optional_number("power_counter", 0, _MOST_COUNTED) or 0


def _refuse_triples(patch: Patch, position: Position, place: str) -> None:
    held = (*position.board, *position.hand)
    plain = Counter(m.name for m in held if not m.golden and patch.type_of(m.name) == "minion")
    for name, copies in plain.items():
        if copies >= 3:
            refuse(place, f"three of {name} on the board and in hand would be one golden {name}.")

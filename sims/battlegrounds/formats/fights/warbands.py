"""One side of a fight, from a player's keys."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from pydantic_core import CoreSchema

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.position import DEITY_CARD, Position
from arenalab.sims.battlegrounds.formats.fights import fields
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, require, spelling
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_HEALTH, MAX_TRINKETS
from arenalab.sims.battlegrounds.formats.fights.minions import card_schema, cards_schema
from arenalab.sims.battlegrounds.formats.fights.names import CardNames

_LEFT = re.compile(r"\(?\b(\d{1,9})\s*left\b!?\)?", re.IGNORECASE)


def warband_keys(names: CardNames) -> dict[str, CoreSchema]:
    named = partial(_named, names)
    keys = {
        "tier": fields.whole_number(1, sizes.MAX_TIER),
        "board": cards_schema(names, sizes.MAX_BOARD, "minion"),
        "hero": named("hero"),
        "health": fields.whole_number(1, MAX_HEALTH),
        "power": named("power"),
        "power_used": fields.FLAG,
        "secrets": fields.after(tuple, fields.list_of(sizes.MAX_ONGOING, named("secret"))),
    }
    return keys | _phased_keys(names) if names.patch.rules.phased_combat else keys


def _named(names: CardNames, card_type: str) -> CoreSchema:
    return fields.read_by(lambda name: names.find(name, card_type).name)


def _phased_keys(names: CardNames) -> dict[str, CoreSchema]:
    def check_deity(minion: Minion) -> Minion:
        deities = [c.name for c in names.patch.cards if Keyword.DEITY in c.plain.keywords]
        if minion.name not in deities:
            raise InputError(f"must be {' or '.join(deities)}, not {minion.name}.")
        return minion

    def given_counters(values: Fields) -> tuple[tuple[str, int], ...]:
        return tuple((name, value) for name, value in values.items() if value)

    def read_trinket(given: object) -> tuple[str, int | None]:
        text, counting = fields.as_text(given), names.patch.counting
        card = names.find(_LEFT.sub("", text, count=1).strip(), "trinket")
        if not (left := _LEFT.search(text)):
            return card.name, None
        if card.name not in counting:
            raise InputError(f"{card.name} takes no count. Only {', '.join(counting)} do.")
        return card.name, fields.as_whole_number(left[1], "left", 0, card.plain.numbers[0])

    count = fields.whole_number(0, sizes.MAX_STAT)
    counters = {name: count for name in names.patch.counters if not name.startswith("_")}
    return {
        "armour": fields.whole_number(0, MAX_HEALTH),
        "hand": cards_schema(names, sizes.MAX_HAND, "minion", "spell"),
        "trinkets": fields.list_of(MAX_TRINKETS, fields.read_by(read_trinket)),
        "deity": fields.after(check_deity, card_schema(names, "minion")),
        "counters": fields.group(counters, given_counters),
    }


def read_warband(values: Fields, *, spells_stack: bool = False) -> Position:
    """From `warband_keys`, and any other keys that name a field of a position."""
    require(values, "tier", "It is the tavern tier, which counts toward damage.")
    given = {key: values[key] for key in Position._fields if values.get(key) is not None}
    if trinkets := given.pop("trinkets", None):
        given["trinkets"], given["trinkets_left"] = zip(*trinkets, strict=True)
    warband = Position(**given)
    if len(set(warband.secrets)) < len(warband.secrets) and not spells_stack:
        raise InputError("a player cannot have the same secret twice.")
    if warband.power_used and not warband.power:
        require(values, "hero", "Without it, power_used means nothing.")
    return warband


def side_schema(names: CardNames) -> CoreSchema:
    """A side with no other keys. Its board may be empty, but not forgotten."""

    def read(values: Fields) -> Position:
        if "board" not in values:
            require(values, "board", "Write `board: []` for an empty one.")
        patch = names.patch
        if values.get("hero") and values.get("health") is None and values.get("armour") is None:
            values["armour"] = patch.cards[patch.find(values["hero"], "hero")].armour
        side = read_warband(values, spells_stack=patch.rules.phased_combat)
        if DEITY_CARD in side.secrets:
            raise InputError("give the Deity under `deity`, and not as a secret.")
        if len(side.trinkets) + len(side.secrets) + bool(side.deity) > sizes.MAX_ONGOING:
            raise InputError(f"has room for {sizes.MAX_ONGOING} trinkets, secrets and Deities.")
        return side

    def mend(given: Mapping[Any, Any]) -> dict[Any, Any]:
        keys = names.rejoin_keys(given)
        american = [key for key in keys if spelling(str(key)) == "armor" and "armour" not in keys]
        return {"armour" if key in american else key: value for key, value in keys.items()}

    board = cards_schema(names, sizes.MAX_BOARD, "minion", nameless=True)
    return fields.group(warband_keys(names) | {"board": board}, read, mend)

"""A fight: two sides, and the lobby that they meet in."""

import re
from collections.abc import Mapping
from functools import cache, reduce
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import CoreSchema, SchemaValidator, core_schema

from arenalab.sims.battlegrounds.cards.traits import NO_TRIBE, Tribe
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH, Patch, known_patches, load_patch
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.formats.fights import fields
from arenalab.sims.battlegrounds.formats.fights.documents import read_documents
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, refuse, require, spelling
from arenalab.sims.battlegrounds.formats.fights.names import CardNames, card_names
from arenalab.sims.battlegrounds.formats.fights.warbands import side_schema
from arenalab.sims.errors import InputError

MAX_TURN: int = sizes.DEFAULT_LAST_TURN

# What acts on a terminal, reorders its text or cannot be encoded. An emoji's joiners are harmless.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_TRIBES = {str(tribe.name).lower(): tribe for tribe in Tribe.ALL}


class Fight(NamedTuple):
    patch: Patch
    player: Position
    opponent: Position | None
    """None stands for the boards that are typical of `turn`."""
    turn: int | None = None
    tribes: Tribe = Tribe.ALL
    id: str | None = None


def read_fights(path: Path) -> list[Fight]:
    """Every fight of a file. All are checked before any is returned."""
    return [parse_fight(content, place) for place, content in read_documents(path)]


def parse_fight(given: object, source: str) -> Fight:
    """`source` starts the message of an `InputError`."""
    keys = _unwrap(given, source)
    fight: Fight = fields.validate(_validator(read_patch(keys, source)), keys, source)
    return fight


def read_patch(given: object, source: str) -> CardNames:
    """It is read before the other keys, as its cards are part of their schemas."""
    keys = given.items() if isinstance(given, Mapping) else ()
    version = next((value for key, value in keys if spelling(str(key)) == "patch"), None)
    if version not in (None, *known_patches()):
        refuse(f"{source}: patch", f"must be one of {', '.join(known_patches())}.")
    return card_names(load_patch(version or DEFAULT_PATCH))


def lobby_keys(names: CardNames) -> dict[str, CoreSchema]:
    """The keys that a fight shares with a position."""
    return {
        "opponent": fields.around(_read_opponent, side_schema(names)),
        "turn": fields.whole_number(1, MAX_TURN),
        "tribes": fields.after(_read_tribes, fields.list_of(sizes.TRIBE_COUNT)),
        "patch": core_schema.any_schema(),
    }


def make_fight(patch: Patch, player: Position, values: Fields) -> Fight:
    """From `lobby_keys`."""
    opponent = None if values.get("opponent") == "typical" else values.get("opponent")
    tribes = values.get("tribes") or Tribe.ALL
    return Fight(patch, player, opponent, values.get("turn"), tribes, values.get("id"))


def read_tribe(given: object) -> Tribe:
    """`Mechs` is as good as `mech`."""
    return _TRIBES[fields.one_of(fields.as_text(given).rstrip("sS"), "", "tribe", _TRIBES)]


@cache
def _validator(names: CardNames) -> SchemaValidator:
    def read(values: Fields) -> Fight:
        player = require(values, "player")
        hint = "If you do not know them, write `opponent: typical` and the turn."
        if require(values, "opponent", hint) == "typical":
            require(values, "turn", "It says which opponents are typical.")
        return make_fight(names.patch, player, values)

    keys = {"player": side_schema(names), **lobby_keys(names), "id": fields.read_by(_read_id)}
    return SchemaValidator(fields.group(keys, read))


def _read_opponent(given: object, read_side: Any) -> object:
    return (
        fields.one_of(given, "", "word", ["typical"])
        if isinstance(given, str)
        else read_side(given)
    )


def _read_tribes(words: list[object]) -> Tribe:
    return reduce(or_, map(read_tribe, words), NO_TRIBE)


def _read_id(given: object) -> str:
    is_number = isinstance(given, int) and given.bit_length() <= 128
    if _CONTROL.search(text := fields.as_text(str(given) if is_number else given)):
        raise InputError("holds a control character.")
    return text


def _unwrap(given: Any, place: str) -> Any:
    """A record may hold its fight under `fight`, and its owner's notes beside that."""
    if not isinstance(given, Mapping):
        return given
    record = {spelling(str(key)): value for key, value in given.items()}
    if "fight" not in record:
        return given
    for key in ("player", "opponent", "turn", "tribes", "patch"):
        if key in record:
            refuse(place, f'"{key}" belongs under "fight", where there is that key.')
    if not isinstance(record["fight"], Mapping):
        refuse(f"{place}: fight", "must hold the keys player and opponent.")
    return {"id": record.get("id"), **record["fight"]}

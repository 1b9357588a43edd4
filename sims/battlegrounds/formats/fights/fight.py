"""A fight: two sides, and the lobby that they meet in."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from arenalab.sims.battlegrounds.cards.traits import NO_TRIBE, Tribe
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH, Patch, known_patches, load_patch
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.formats.fights.documents import read_documents
from arenalab.sims.battlegrounds.formats.fights.fields import (
    Fields,
    as_text,
    one_of,
    refuse,
    spelling,
    within,
)
from arenalab.sims.battlegrounds.formats.fights.names import CardNames, card_names
from arenalab.sims.battlegrounds.formats.fights.warbands import read_side

MAX_TURN: int = sizes.DEFAULT_LAST_TURN

_KEYS = ("player", "opponent", "turn", "tribes", "patch", "id")
_TRIBES = {str(tribe.name).lower(): tribe for tribe in Tribe}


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
    fields = Fields(_unwrap(given, f"{source}:"), f"{source}:", _KEYS)
    names = read_patch(fields)
    player = read_side(fields["player"], fields.at("player"), names)
    fields.require("opponent", "If you do not know them, write `opponent: typical` and the turn.")
    opponent = read_opponent(fields, names)
    if opponent is None:
        fields.require("turn", "It says which opponents are typical.")
    turn = fields.optional_number("turn", 1, MAX_TURN)
    return Fight(names.patch, player, opponent, turn, read_tribes(fields), _read_id(fields))


def read_patch(fields: Fields) -> CardNames:
    version = fields.get("patch", DEFAULT_PATCH)
    if version not in (known := known_patches()):
        refuse(fields.at("patch"), f"must be one of {', '.join(known)}.")
    return card_names(load_patch(version))


def read_opponent(fields: Fields, names: CardNames) -> Position | None:
    given = fields.get("opponent", "typical")
    if isinstance(given, str):
        one_of(given, fields.at("opponent"), "word", ["typical"])
        return None
    return read_side(given, fields.at("opponent"), names)


def read_tribes(fields: Fields) -> Tribe:
    """The tribes of the lobby, or all of them."""
    tribes = NO_TRIBE
    for given in fields.items("tribes", sizes.TRIBE_COUNT):
        tribes |= read_tribe(given, fields.at("tribes"))
    return tribes or Tribe.ALL


def read_tribe(given: object, place: str) -> Tribe:
    """`Mechs` is as good as `mech`."""
    return _TRIBES[one_of(as_text(given, place).rstrip("sS"), place, "tribe", _TRIBES)]


def _read_id(fields: Fields) -> str | None:
    if "id" not in fields:
        return None
    given = fields["id"]
    is_number = isinstance(given, int) and given.bit_length() <= 128
    text = as_text(str(given) if is_number else given, fields.at("id"))
    if not text.isprintable():
        refuse(fields.at("id"), "holds a control character.")
    return text


def _unwrap(given: Any, place: str) -> Any:
    """A record may hold its fight under `fight`, and its owner's notes beside that."""
    if not isinstance(given, Mapping):
        return given
    record = {spelling(str(key)): value for key, value in given.items()}
    if "fight" not in record:
        return given
    for key in _KEYS:
        if key in record and key != "id":
            refuse(place, f'"{key}" belongs under "fight", where there is that key.')
    if not isinstance(record["fight"], Mapping):
        refuse(within(place, "fight"), "must hold the keys player and opponent.")
    return {"id": record.get("id"), **record["fight"]}

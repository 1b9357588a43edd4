"""A fight: two sides, and the lobby that they meet in."""

import re
from collections.abc import Mapping
from functools import cache, partial, reduce
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import CoreSchema, SchemaValidator, core_schema

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.cards.traits import NO_TRIBE, Tribe
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH, Patch, known_patches, load_patch
from arenalab.sims.battlegrounds.engine.position import TURN_COUNTER, Position
from arenalab.sims.battlegrounds.formats.fights import fields
from arenalab.sims.battlegrounds.formats.fights.documents import read_documents
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, refuse, require, spelling
from arenalab.sims.battlegrounds.formats.fights.names import CardNames, card_names
from arenalab.sims.battlegrounds.formats.fights.warbands import side_schema

MAX_TURN: int = sizes.DEFAULT_LAST_TURN

# What acts on a terminal, reorders its text or cannot be encoded. An emoji's joiners are harmless.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Fight(NamedTuple):
    patch: Patch
    player: Position
    opponent: Position | None
    """None stands for the boards that are typical of `turn`."""
    turn: int | None = None
    tribes: Tribe = Tribe.ALL
    id: str | None = None


def read_fights(path: Path) -> list[Fight]:
    """Every fight of a file. All are checked before any is returned.

    A fight that fits several patches takes the one that the cards of the file's other fights tell.
    """
    read = [(place, *_readings(content, place)) for place, content in read_documents(path)]
    told = {fights[0].patch.version for _, fights, _ in read if len(fights) == 1}
    by_cards = any(len(fights) == 1 and not stated for _, fights, stated in read)
    shared = told.pop() if len(told) == 1 and by_cards else None
    return [
        _only([fight for fight in fights if shared in (None, fight.patch.version)], place)
        for place, fights, _ in read
    ]


def parse_fight(given: object, source: str) -> Fight:
    """`source` starts the message of an `InputError`."""
    return _only(_readings(given, source)[0], source)


def _only(fights: list[Fight], source: str) -> Fight:
    if len(fights) > 1:
        choices = " or ".join(f"`patch: {fight.patch.version}`" for fight in fights)
        refuse(source, f"these cards fit more than one patch, with other odds. Add {choices}.")
    return fights[0]


def _readings(given: object, source: str) -> tuple[list[Fight], bool]:
    """The fight in each patch that it fits, and whether it states its patch."""
    keys = _unwrap(given, source)
    stated = _stated_patch(keys, source)
    fights: dict[str, Fight] = {}
    errors: dict[str, str] = {}
    for version in sorted(known_patches(), key=lambda known: known != (stated or DEFAULT_PATCH)):
        try:
            validator = _validator(card_names(load_patch(version)))
            fights[version] = fields.validate(validator, keys, source)
        except InputError as error:
            errors[version] = str(error)
        if stated in fights:
            return [fights[stated]], True
    if stated:
        other = next((version for version in fights if version not in errors[stated]), None)
        hint = f" The fight is one of patch {other}: write `patch: {other}`." if other else ""
        raise InputError(errors[stated] + hint)
    if not fights:
        raise InputError(_likeliest_error(errors))
    return list(fights.values()), False


def _likeliest_error(errors: dict[str, str]) -> str:
    """Of a fight that fits no patch, pass over the errors that only say it is of another."""

    def is_of_another_patch(version: str) -> bool:
        error = errors[version]
        lacks_key = "unknown key" in error and len(set(errors.values())) > 1
        return lacks_key or any(other in error for other in errors if other != version)

    return errors[min(errors, key=is_of_another_patch)]


def _stated_patch(given: object, source: str) -> str | None:
    keys = given.items() if isinstance(given, Mapping) else ()
    version = next((value for key, value in keys if spelling(str(key)) == "patch"), None)
    version = version.strip() if isinstance(version, str) else version
    if version not in (None, *known_patches()):
        refuse(f"{source}: patch", f"must be one of {', '.join(known_patches())}.")
    return version


def read_patch(given: object, source: str) -> CardNames:
    """It is read before the other keys, as its cards are part of their schemas."""
    return card_names(load_patch(_stated_patch(given, source) or DEFAULT_PATCH))


def lobby_keys(names: CardNames) -> dict[str, CoreSchema]:
    """The keys that a fight shares with a position."""
    tribes = names.patch.rules.tribes
    return {
        "opponent": fields.around(_read_opponent, side_schema(names)),
        "turn": fields.whole_number(1, MAX_TURN),
        "tribes": fields.after(partial(_read_tribes, tribes), fields.list_of(len(tribes))),
        "patch": core_schema.any_schema(),
    }


def make_fight(patch: Patch, player: Position, values: Fields) -> Fight:
    """From `lobby_keys`."""
    opponent = None if values.get("opponent") == "typical" else values.get("opponent")
    tribes = values.get("tribes") or patch.rules.tribes
    return Fight(patch, player, opponent, values.get("turn"), tribes, values.get("id"))


def read_tribe(given: object, among: Tribe = Tribe.ALL) -> Tribe:
    """`Mechs` is as good as `mech`."""
    tribes = {str(tribe.name).lower(): tribe for tribe in among}
    return tribes[fields.one_of(fields.as_text(given).rstrip("sS"), "", "tribe", tribes)]


@cache
def _validator(names: CardNames) -> SchemaValidator:
    def read(values: Fields) -> Fight:
        player = require(values, "player")
        hint = "If you do not know them, write `opponent: typical` and the turn."
        if require(values, "opponent", hint) == "typical":
            names.patch.require_tavern("typical opponents")
            require(values, "turn", "It says which opponents are typical.")
        if values.get("players_left"):
            require(values, "turn", "The two together give the cap on damage.")
        fight = make_fight(names.patch, player, values)
        return _on_its_turn(fight, values.get("players_left") or sizes.MAX_SEATS)

    keys = {"player": side_schema(names), **lobby_keys(names), "id": fields.read_by(_read_id)}
    if names.patch.rules.damage_caps:
        keys["players_left"] = fields.whole_number(2, sizes.MAX_SEATS)
    return SchemaValidator(fields.group(keys, read))


def _on_its_turn(fight: Fight, players_left: int) -> Fight:
    """The turn decides the cap on damage, and whether a power is unlocked."""
    if not (fight.turn and fight.opponent and fight.patch.rules.phased_combat):
        return fight
    cap = fight.patch.rules.damage_cap(fight.turn, players_left)
    player, opponent = (
        side._replace(
            damage_cap=cap, counters=(*dict(side.counters).items(), (TURN_COUNTER, fight.turn))
        )
        for side in (fight.player, fight.opponent)
    )
    return fight._replace(player=player, opponent=opponent)


def _read_opponent(given: object, read_side: Any) -> object:
    return (
        fields.one_of(given, "", "word", ["typical"])
        if isinstance(given, str)
        else read_side(given)
    )


def _read_tribes(among: Tribe, words: list[object]) -> Tribe:
    return reduce(or_, (read_tribe(word, among) for word in words), NO_TRIBE)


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
    for key in ("player", "opponent", "turn", "tribes", "patch", "playersleft"):
        if key in record:
            refuse(place, f'"{key}" belongs under "fight", where there is that key.')
    if not isinstance(record["fight"], Mapping):
        refuse(f"{place}: fight", "must hold the keys player and opponent.")
    return {"id": record.get("id"), **record["fight"]}

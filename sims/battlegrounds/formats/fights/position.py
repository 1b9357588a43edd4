"""A position in the recruit phase, from a player's keys."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from pydantic_core import CoreSchema, SchemaValidator

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH, Patch
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.formats.fights import fields, warbands
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, refuse, require, spelling
from arenalab.sims.battlegrounds.formats.fights.fight import (
    MAX_TURN,
    Fight,
    lobby_keys,
    make_fight,
    read_patch,
    read_tribe,
)
from arenalab.sims.battlegrounds.formats.fights.minions import cards_schema
from arenalab.sims.battlegrounds.formats.fights.names import CardNames
from arenalab.sims.battlegrounds.formats.fights.written_moves import WrittenMove, line_schema

_MOST_COUNTED = 1000


class Rival(NamedTuple):
    """Another player who is still in the game."""

    warband: Position
    """Its tier is 0 if that is not known."""
    seen_on: int | None
    """The turn on which its board was seen. None if it has not been."""


class Question(NamedTuple):
    """All that a position file says."""

    fight: Fight
    """The coming one, whose `player` has the whole position."""
    players_left: int | None = None
    others: tuple[Rival, ...] = ()
    """Those that are described, but for the coming opponent."""
    line: tuple[WrittenMove, ...] = ()
    heroes: tuple[str, ...] = ()
    """Those to choose from, before the first turn."""
    source: str = ""


def parse_position(given: object, source: str) -> Question:
    """`source` starts any message."""
    keys = _flatten(given, source)
    names = read_patch(keys, source)
    if names.patch.version != DEFAULT_PATCH:
        refuse(f"{source}: patch", f"advice knows only {DEFAULT_PATCH}.")
    question: Question = fields.validate(_validator(names), keys, source)
    return question._replace(source=source)


@cache
def _validator(names: CardNames) -> SchemaValidator:
    hero = warbands.warband_keys(names)["hero"]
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
        "players_left": fields.whole_number(2, sizes.MAX_SEATS),
        "others": fields.list_of(sizes.MAX_SEATS - 1, _rival_schema(names)),
        "line": line_schema(names),
        "heroes": fields.list_of(sizes.MAX_CHOICES, hero, names.rejoin_items),
    }
    return SchemaValidator(fields.group(keys, partial(_read_position, names), names.rejoin_keys))


def _rival_schema(names: CardNames) -> CoreSchema:
    """A group of keys, or a bare number for the health."""

    def read(values: Fields) -> Fields:
        if values.get("board") is not None:
            require(values, "tier", "It is the tavern tier, which counts toward damage.")
        elif values.get("seen_on"):
            require(values, "board", "Without it, seen_on means nothing.")
        return values

    keys = {**warbands.warband_keys(names), "seen_on": fields.whole_number(1, MAX_TURN)}
    group = fields.group(keys, read, names.rejoin_keys)
    return fields.before(lambda v: v if isinstance(v, Mapping) else {"health": v}, group)


def _read_position(names: CardNames, values: Fields) -> Question:
    if values.get("heroes") is not None:
        return _read_hero_choice(names, values)
    require(values, "turn")
    if "tavern" not in values:
        require(values, "tavern", "Write `tavern: []` if Bob has nothing left.")
    counters = {key: values.get(key) or 0 for key in ("free_refreshes", "power_counter")}
    player = warbands.read_warband(values | counters | {"choices": values.get("discover")})
    _refuse_triples(names.patch, player)
    fight = make_fight(names.patch, player, values)
    others = tuple(_read_rival(keys, values["turn"]) for keys in values.get("others") or ())
    players_left = _count_players(fight, others, values.get("players_left"))
    return Question(fight, players_left, others, values.get("line") or ())


def _read_hero_choice(names: CardNames, values: Fields) -> Question:
    heroes = tuple(dict.fromkeys(values["heroes"]))
    if len(heroes) < 2:
        raise InputError('"heroes" needs two or more to choose from. Write yours as "hero".')
    for key, value in values.items():
        if value is not None and key not in ("heroes", "tribes", "patch"):
            raise InputError(f'heroes are chosen before the first turn, so leave out "{key}".')
    return Question(make_fight(names.patch, Position(), values | {"turn": 1}), heroes=heroes)


def _read_rival(values: Fields, turn: int) -> Rival:
    seen_on = None if values.get("board") is None else values.get("seen_on") or max(turn - 1, 1)
    if seen_on and seen_on > turn:
        raise InputError(f"others: a board cannot have been seen on turn {seen_on} by turn {turn}.")
    return Rival(warbands.read_warband(values | {"tier": values.get("tier") or 0}), seen_on)


def _count_players(fight: Fight, others: tuple[Rival, ...], stated: int | None) -> int | None:
    coming = fight.opponent and fight.opponent.hero
    if coming and coming in (rival.warband.hero for rival in others):
        raise InputError(f"{coming} is the opponent, so leave them out of others.")
    described = 1 + len(others) + bool(fight.opponent)
    if described > (most := stated or sizes.MAX_SEATS):
        who = "you, the opponent" if fight.opponent else "you"
        raise InputError(f"{who} and the others make {described} players, and {most} are left.")
    return stated or (described if others else None)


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

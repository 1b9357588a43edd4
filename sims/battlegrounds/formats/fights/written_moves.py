"""A move as a player writes it, or as advice prints it: `play Houndmaster on Rat Pack`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pydantic_core import CoreSchema

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine.lobby import Kind
from arenalab.sims.battlegrounds.formats.fights import fields
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_TEXT
from arenalab.sims.battlegrounds.formats.fights.names import CardNames

_MOST_MOVES = 40
_VERBS = {
    "buy": Kind.BUY,
    "sell": Kind.SELL,
    "play": Kind.PLAY,
    "cast": Kind.PLAY,
    "magnetise": Kind.MAGNETISE,
    "magnetize": Kind.MAGNETISE,
    "choose": Kind.CHOOSE,
    "power": Kind.POWER,
    "hero": Kind.POWER,
    "use": Kind.POWER,
    "upgrade": Kind.UPGRADE,
    "level": Kind.UPGRADE,
    "refresh": Kind.REFRESH,
    "roll": Kind.REFRESH,
    "freeze": Kind.FREEZE,
    "arrange": Kind.MOVE,
    "end": Kind.END_TURN,
}
_WITH_A_CARD = (Kind.BUY, Kind.SELL, Kind.PLAY, Kind.MAGNETISE, Kind.CHOOSE)
_BETWEEN_MOVES = re.compile(rf"\n|[,;.] {{0,9}}(?=(?:{'|'.join(_VERBS)})\b)", re.IGNORECASE)
_NUMBERING = re.compile(r"^ {0,9}\d{1,2}[.)]", re.MULTILINE)
_MOVE = re.compile(r"(?:\d+[.)] ?)?([^\W_]*)[ :_]*(.*?)(?: That makes a triple\.)?")
_PLACE = re.compile(r",? in place (\d)\b", re.IGNORECASE)
_AIM = re.compile(r",? (?:on|onto|aimed at) (your |bob.?s )?", re.IGNORECASE)


class WrittenMove(NamedTuple):
    """Names are as written, since they are looked up among the cards that are there by then."""

    kind: Kind
    card: str = ""
    place: int | None = None
    target: str = ""
    targets_offer: bool = False
    order: tuple[str, ...] = ()


def line_schema(names: CardNames) -> CoreSchema:
    """A list of moves, or one text with commas, semicolons or line breaks between them."""

    def split(given: object) -> object:
        if not isinstance(given, str):
            return given
        return _BETWEEN_MOVES.split(_NUMBERING.sub("", given), maxsplit=MAX_TEXT)

    move = fields.read_by(lambda given: _read_move(given, names))
    moves = fields.list_of(_MOST_MOVES, move, names.rejoin_items)
    return fields.after(tuple, fields.before(split, moves))


def _read_move(given: object, names: CardNames) -> WrittenMove:
    if isinstance(given, Mapping) and len(given) == 1:  # as YAML reads `- buy: Alleycat`
        ((verb, rest),) = given.items()
        parts = rest if isinstance(rest, list) else [rest or ""]
        given = f"{fields.as_text(verb)}: {'; '.join(map(fields.as_text, parts))}"
    match = _MOVE.fullmatch(fields.as_text(given))
    assert match
    kind, rest = _VERBS[fields.one_of(match[1], "", "move", _VERBS)], match[2]
    if kind == Kind.MOVE:
        listed = re.split("[,;]", re.sub("(?i)^the board:?", "", rest))
        order = names.rejoin_items([name.strip() for name in listed if fields.spelling(name)])
        return WrittenMove(kind, order=tuple(order))
    place = _PLACE.search(rest)
    # A card's name may start with "On", but nothing needs to come before a power's target.
    card, *aim = _AIM.split(" " * (kind == Kind.POWER) + _PLACE.sub("", rest), maxsplit=1)
    owner, target = aim or ("", "")
    if kind in _WITH_A_CARD and not fields.spelling(card):
        raise InputError(f'says no card. Write "{match[1]}" and then its name.')
    is_offer = (owner or "").lower().startswith("bob")
    number = int(place[1]) if place and kind in _WITH_A_CARD else None
    return WrittenMove(kind, card, number, target, is_offer)

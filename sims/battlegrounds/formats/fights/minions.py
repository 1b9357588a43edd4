"""A minion as a player writes it: the long form with keys, or the short form in one line."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from pydantic_core import CoreSchema, SchemaValidator

from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, VISIBLE_KEYWORDS, Keyword
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.minion import DEATHRATTLES, Minion
from arenalab.sims.battlegrounds.formats.fights import fields
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, require, spelling
from arenalab.sims.battlegrounds.formats.fights.names import CardNames
from arenalab.sims.errors import InputError, did_you_mean

KEYWORDS = {str(keyword.name).lower(): keyword for keyword in VISIBLE_KEYWORDS}

_MOST_WORDS = 30
_MARKS = {spelling(word): word for word in ("golden", *KEYWORDS, *DEATHRATTLES)}
_STATS = re.compile(r"(?<![^\s(\[,:])(-?[\d.]*\d)\s*/\s*(-?[\d.]*\d)(?![^\s)\],;:])")


def cards_schema(names: CardNames, most: int, *types: str) -> CoreSchema:
    """The cards of a board, a hand or a tavern."""
    return fields.after(tuple, fields.list_of(most, card_schema(names, *types), names.rejoin_items))


def card_schema(names: CardNames, *types: str) -> CoreSchema:
    def read(given: object, read_long: Any) -> Minion:
        is_long = isinstance(given, Mapping)
        card: Minion = read_long(given) if is_long else _read_short(given, names, types)
        name, *traits = card
        if names.patch.type_of(name) != "minion" and any(traits):
            raise InputError(
                f"only a minion has stats, keywords or a golden form, and {name} is none."
            )
        return card

    keys = {
        "name": fields.read_by(fields.as_text),
        "attack": fields.whole_number(0, sizes.MAX_STAT),
        "health": fields.whole_number(1, sizes.MAX_STAT),
        "golden": fields.FLAG,
        "keywords": _words_schema("keyword", KEYWORDS),
        "deathrattles": _words_schema("deathrattle", DEATHRATTLES),
    }
    return fields.around(
        read, fields.group(keys, partial(_read_long, names, types), names.rejoin_keys)
    )


def read_card(given: object, place: str, names: CardNames) -> Minion:
    """One minion, in either form."""
    card: Minion = fields.validate(SchemaValidator(card_schema(names, "minion")), given, place)
    return card


def _words_schema(kind: str, known: Iterable[str]) -> CoreSchema:
    return fields.after(
        lambda words: [fields.one_of(w, "", kind, known) for w in words],
        fields.list_of(_MOST_WORDS),
    )


def _read_long(names: CardNames, types: tuple[str, ...], values: Fields) -> Minion:
    card = names.find(require(values, "name"), *types)
    golden = bool(values.get("golden")) or _is_golden_id(card, values["name"])
    if golden and values.get("golden") is False:
        raise InputError(f"the id is that of a golden {card.name}, but golden is false.")
    keywords = _printed_keywords(card, golden) if values.get("keywords") is None else NO_KEYWORDS
    for word in values.get("keywords") or ():
        keywords |= KEYWORDS[word]
    stats, deathrattles = (values.get("attack"), values.get("health")), values.get("deathrattles")
    return Minion(card.name, *stats, golden, keywords, tuple(deathrattles or ()))


def _read_short(given: object, names: CardNames, types: tuple[str, ...]) -> Minion:
    text, attack, health = fields.as_text(given), None, None
    if stats := _STATS.search(text):
        attack = fields.as_whole_number(stats[1], "attack", 0, sizes.MAX_STAT)
        health = fields.as_whole_number(stats[2], "health", 1, sizes.MAX_STAT)
        text = f"{text[: stats.start()]} {text[stats.end() :]}"
    if "/" in text:
        raise InputError('write the stats once, as attack/health: "Rat Pack 4/4".')
    marks, words = _split_marks(text)
    if not words:
        raise InputError("the name is missing. Keywords follow it with no comma in between.")
    _refuse_stray_words(words, names, types)
    card = names.find(" ".join(words), *types)
    golden = "golden" in marks or _is_golden_id(card, " ".join(words))
    keywords = _printed_keywords(card, golden)
    for mark in marks:
        keywords |= KEYWORDS.get(mark, NO_KEYWORDS)
    deathrattles = tuple(mark for mark in marks if mark in DEATHRATTLES)
    return Minion(card.name, attack, health, golden, keywords, deathrattles)


def _split_marks(text: str) -> tuple[list[str], list[str]]:
    """`golden`, the keywords and the deathrattles, and the words that are none of those."""
    words = [word for word in re.split(r"[\s,;]+", text) if spelling(word)]
    marks, others = [], []
    while words:
        length = 2 if spelling("".join(words[:2])) in _MARKS else 1
        if mark := _MARKS.get(spelling("".join(words[:length]))):
            marks.append(mark)
        else:
            others.append(words[0])
        del words[:length]
    return marks, others


def _refuse_stray_words(words: list[str], names: CardNames, types: tuple[str, ...]) -> None:
    """Where a right name has other words beside it, it is those that the message is about."""
    text = " ".join(words)
    if names.get(text, types):
        return
    for length in range(len(words) - 1, 0, -1):
        for start in range(len(words) - length + 1):
            if not (card := names.get(" ".join(words[start : start + length]), types)):
                continue
            stray = " ".join(words[:start] or words[start + length :])
            hint = did_you_mean(stray, (mark.replace("_", " ") for mark in _MARKS.values()))
            suggestion = names.suggest(text, types)
            is_misspelt_name = "," in card.name or f'"{card.name}"' not in suggestion
            if hint or not (suggestion and is_misspelt_name):
                usual = f' The form is "golden {card.name} 4/4 taunt divine shield".'
                raise InputError(
                    f"unknown word {fields.shown(stray)} beside {card.name}.{hint or usual}"
                )
            return


def _is_golden_id(card: Facts, text: str) -> bool:
    return card.golden.id is not None and spelling(text) == spelling(card.golden.id)


def _printed_keywords(card: Facts, golden: bool) -> Keyword:
    return (card.golden if golden else card.plain).keywords & VISIBLE_KEYWORDS


def short_form(minion: Minion) -> str:
    """An engine's card as a player would write it. A spell is only its name."""
    name = f"{'golden ' * minion.golden}{minion.name}"
    stats = f" {minion.attack}/{minion.health}" if minion.health else ""
    gained = "".join(f" {word}" * minion.deathrattles.count(word) for word in DEATHRATTLES)
    return f"{name}{stats}{keyword_words(minion.keywords or 0)}{gained.replace('_', ' ')}"


def keyword_words(keywords: int) -> str:
    """Each with a space before it."""
    words = "".join(f" {word}" for word, keyword in KEYWORDS.items() if keywords & keyword)
    return words.replace("_", " ")

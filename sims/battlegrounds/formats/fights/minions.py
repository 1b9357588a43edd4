"""A minion as a player writes it: the long form with keys, or the short form in one line."""

import re
from collections.abc import Mapping

from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, VISIBLE_KEYWORDS, Keyword
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.minion import DEATHRATTLES, Minion
from arenalab.sims.battlegrounds.formats.fights.fields import (
    Fields,
    as_text,
    as_whole_number,
    one_of,
    refuse,
    shown,
    spelling,
    within,
)
from arenalab.sims.battlegrounds.formats.fights.names import CardNames
from arenalab.sims.errors import did_you_mean

KEYWORDS = {str(keyword.name).lower(): keyword for keyword in VISIBLE_KEYWORDS}

_KEYS = ("name", "attack", "health", "golden", "keywords", "deathrattles")
_MOST_WORDS = 30
_MARKS = {spelling(word): word for word in ("golden", *KEYWORDS, *DEATHRATTLES)}
_STATS = re.compile(r"(?<![^\s(\[,:])(-?[\d.]*\d)\s*/\s*(-?[\d.]*\d)(?![^\s)\],;:])")


def read_cards(
    fields: Fields, key: str, names: CardNames, most: int, types: tuple[str, ...] = ("minion",)
) -> tuple[Minion, ...]:
    """The cards of a board, a hand or a tavern."""
    items = names.rejoin_items(fields.items(key, 100 * most))
    if len(items) > most:
        refuse(fields.at(key), f"has room for {most}, not {len(items)}.")
    label = "minion" if key == "board" else f"{key}, card"
    return tuple(
        read_card(item, within(fields.place, f"{label} {number}"), names, types)
        for number, item in enumerate(items, 1)
    )


def read_card(
    given: object, place: str, names: CardNames, types: tuple[str, ...] = ("minion",)
) -> Minion:
    if isinstance(given, Mapping):
        written = _read_long(Fields(names.rejoin_keys(given), place, _KEYS), names, types)
    else:
        written = _read_short(as_text(given, place), place, names, types)
    name, *traits = written
    if names.patch.type_of(name) != "minion" and any(traits):
        refuse(place, f"only a minion has stats, keywords or a golden form, and {name} is none.")
    return written


def _read_long(fields: Fields, names: CardNames, types: tuple[str, ...]) -> Minion:
    card = names.find(fields["name"], fields.place, *types)
    golden = fields.flag("golden")
    if _is_golden_id(card, fields["name"]):
        if "golden" in fields and not golden:
            refuse(fields.place, f"the id is that of a golden {card.name}, but golden is false.")
        golden = True
    keywords = _printed_keywords(card, golden)
    if "keywords" in fields:
        keywords = NO_KEYWORDS
        for word in fields.items("keywords", _MOST_WORDS):
            keywords |= KEYWORDS[one_of(word, fields.place, "keyword", KEYWORDS)]
    deathrattles = tuple(
        one_of(word, fields.place, "deathrattle", DEATHRATTLES)
        for word in fields.items("deathrattles", _MOST_WORDS)
    )
    attack = fields.optional_number("attack", 0, sizes.MAX_STAT)
    health = fields.optional_number("health", 1, sizes.MAX_STAT)
    return Minion(card.name, attack, health, golden, keywords, deathrattles)


def _read_short(text: str, place: str, names: CardNames, types: tuple[str, ...]) -> Minion:
    attack = health = None
    if stats := _STATS.search(text):
        attack = as_whole_number(stats[1], within(place, "attack"), 0, sizes.MAX_STAT)
        health = as_whole_number(stats[2], within(place, "health"), 1, sizes.MAX_STAT)
        text = f"{text[: stats.start()]} {text[stats.end() :]}"
    if "/" in text:
        refuse(place, 'write the stats once, as attack/health: "Rat Pack 4/4".')
    marks, words = _split_marks(text)
    if not words:
        refuse(place, "the name is missing. Keywords follow it with no comma in between.")
    _refuse_stray_words(words, place, names, types)
    card = names.find(" ".join(words), place, *types)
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


def _refuse_stray_words(
    words: list[str], place: str, names: CardNames, types: tuple[str, ...]
) -> None:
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
                refuse(place, f"unknown word {shown(stray)} beside {card.name}.{hint or usual}")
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

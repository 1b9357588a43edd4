"""A minion as a player writes it: the long form with keys, or the short form in one line."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import partial, reduce
from itertools import product
from operator import or_
from typing import Any

from pydantic_core import CoreSchema, SchemaValidator

from arenalab._errors import InputError, did_you_mean
from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, VISIBLE_KEYWORDS, Keyword
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.minion import DEATHRATTLES, MAX_GEMS, Minion
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.formats.fights import fields
from arenalab.sims.battlegrounds.formats.fights.fields import Fields, require, spelling
from arenalab.sims.battlegrounds.formats.fights.names import CardNames

KEYWORDS = {str(keyword.name).lower(): keyword for keyword in VISIBLE_KEYWORDS}

_MOST_WORDS = 30
_MOST_GIFTS = 4
_MOST_IMPROVEMENTS = 10_000
_IMPROVED = re.compile(r"\bimproved\s+(\d{1,9})\b", re.IGNORECASE)
_GEMS = re.compile(r"\b(?:blood\s+)?gems:?\s*\+?(\d{1,9})\s*/\s*\+?(\d{1,9})\b", re.IGNORECASE)
_MARKS = {spelling(word): word for word in ("golden", *KEYWORDS, *DEATHRATTLES)}
_ABBREVIATIONS = {
    "ds": "divine_shield",
    "wf": "windfury",
    "mwf": "mega_windfury",
    "megawf": "mega_windfury",
    "poison": "poisonous",
    "venom": "venomous",
    "gold": "golden",
}
_MINUS = "-!~\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}"
_NEGATIONS = ("no", "non", "not", "without", "minus", "lost")
_STAT = rf"(-?(?:{fields.THOUSANDS}|[\d.]*\d))"
_STATS = re.compile(rf"(?<![^\s(\[,:]){_STAT}\s*/\s*{_STAT}(?![^\s)\],;:])")


def cards_schema(names: CardNames, most: int, *types: str, nameless: bool = False) -> CoreSchema:
    """The cards of a board, a hand or a tavern."""
    card = card_schema(names, *types, nameless=nameless)
    return fields.after(tuple, fields.list_of(most, card, names.rejoin_items))


def card_schema(names: CardNames, *types: str, nameless: bool = False) -> CoreSchema:
    """With `nameless`, stats without a name stand for a minion with no tribe and no text."""
    blank = _blank_minion(names.patch) if nameless else None

    def read(given: object, read_long: Any) -> Minion:
        is_long = isinstance(given, Mapping)
        card: Minion = read_long(given) if is_long else _read_short(given, names, types, blank)
        name, *traits = card
        if names.patch.type_of(name) != "minion" and any(traits):
            raise InputError(
                f"only a minion has stats, keywords or a golden form, and {name} is none."
            )
        _refuse_foreign_traits(card, names.patch)
        return card

    keys = {
        "name": fields.read_by(fields.as_text),
        "attack": fields.whole_number(0, sizes.MAX_STAT),
        "health": fields.whole_number(1, sizes.MAX_STAT),
        "golden": fields.FLAG,
        "keywords": _words_schema("keyword", KEYWORDS),
        "deathrattles": _words_schema("deathrattle", DEATHRATTLES),
    }
    if names.patch.rules.phased_combat:
        gift = fields.read_by(lambda name: names.find(name, "gift").name)
        keys["gifts"] = fields.list_of(_MOST_GIFTS, gift)
        keys["improvements"] = fields.whole_number(0, _MOST_IMPROVEMENTS)
        keys["gem_attack"] = keys["gem_health"] = fields.whole_number(0, MAX_GEMS)
    return fields.around(
        read, fields.group(keys, partial(_read_long, names, types, blank), names.rejoin_keys)
    )


def read_card(given: object, place: str, names: CardNames) -> Minion:
    """One minion, in either form."""
    card: Minion = fields.validate(SchemaValidator(card_schema(names, "minion")), given, place)
    return card


def _blank_minion(patch: Patch) -> str:
    """A token of tier 1 with no tribe and no text."""
    minions = (card for card in patch.cards if card.type == "minion" and card.tier == 1)
    return next(c.name for c in minions if not (c.in_pool or c.tribes or c.has_effect))


def _refuse_foreign_traits(card: Minion, patch: Patch) -> None:
    if foreign := (card.keywords or NO_KEYWORDS) & ~patch.rules.keywords:
        raise InputError(f"no minion of patch {patch.version} can have{keyword_words(foreign)}.")
    if card.deathrattles and not patch.rules.has_tavern:
        raise InputError(f"patch {patch.version} has no {card.deathrattles[0]} to gain.")
    if card.improvements and card.name not in patch.improving:
        raise InputError(f"{card.name} has no improvements. Only {', '.join(patch.improving)} do.")


def _words_schema(kind: str, known: Iterable[str]) -> CoreSchema:
    def read(given: object) -> str:
        word = fields.as_text(given)
        if word.startswith(tuple(_MINUS)):
            raise InputError(f"this is the whole list, so leave out {fields.shown(word)}.")
        return fields.one_of(_ABBREVIATIONS.get(spelling(word), word), "", kind, known)

    return fields.after(lambda words: list(map(read, words)), fields.list_of(_MOST_WORDS))


def _read_long(
    names: CardNames, types: tuple[str, ...], blank: str | None, values: Fields
) -> Minion:
    if None not in (values.get("attack"), values.get("health")) and "name" not in values:
        values["name"] = blank
    card = names.find(require(values, "name"), *types)
    golden = bool(values.get("golden")) or _is_golden_id(card, values["name"])
    if golden and values.get("golden") is False:
        raise InputError(f"the id is that of a golden {card.name}, but golden is false.")
    gifts, keywords = tuple(values.get("gifts") or ()), NO_KEYWORDS
    if values.get("keywords") is None:
        keywords = _printed_keywords(card, golden) | _given_keywords(gifts, names.patch)
    for word in values.get("keywords") or ():
        keywords |= KEYWORDS[word]
    stats, deathrattles = (values.get("attack"), values.get("health")), values.get("deathrattles")
    minion = Minion(card.name, *stats, golden, keywords, tuple(deathrattles or ()))
    gems = values.get("gem_attack") or 0, values.get("gem_health") or 0
    return minion._replace(
        gifts=gifts, improvements=values.get("improvements") or 0, gems=gems if any(gems) else None
    )


def _read_short(
    given: object, names: CardNames, types: tuple[str, ...], blank: str | None
) -> Minion:
    text, attack, health, gems = fields.as_text(given), None, None, None
    if names.patch.rules.phased_combat and (found := _GEMS.search(text)):
        stat = partial(fields.as_whole_number, place="gems", low=0, high=MAX_GEMS)
        gems, text = (stat(found[1]), stat(found[2])), _GEMS.sub(" ", text, count=1)
    if stats := _STATS.search(text):
        attack = fields.as_whole_number(stats[1], "attack", 0, sizes.MAX_STAT)
        health = fields.as_whole_number(stats[2], "health", 1, sizes.MAX_STAT)
        text = f"{text[: stats.start()]} {text[stats.end() :]}"
    if "/" in text:
        raise InputError('write the stats once, as attack/health: "Rat Pack 4/4".')
    improvements = 0
    if names.patch.rules.phased_combat and (improved := _IMPROVED.search(text)):
        improvements = fields.as_whole_number(improved[1], "improved", 0, _MOST_IMPROVEMENTS)
        text = _IMPROVED.sub(" ", text, count=1)
    marks, removed, words = _split_marks(text, names)
    words, gifts = _split_gifts(words, names)
    if not words and stats and blank:
        words = blank.split()
    if not words:
        raise InputError("the name is missing. Keywords follow it with no comma in between.")
    _refuse_stray_words(words, names, types)
    card = names.find(" ".join(words), *types)
    golden = "golden" in marks or _is_golden_id(card, " ".join(words))
    keywords = _printed_keywords(card, golden) | _given_keywords(gifts, names.patch)
    for mark in removed:
        word = mark.replace("_", " ")
        if mark in marks:
            raise InputError(f"{word} is both given and taken away.")
        if not keywords & KEYWORDS.get(mark, NO_KEYWORDS):
            raise InputError(f"{card.name} has no {word} to take away.")
    for mark in removed:
        keywords &= ~KEYWORDS[mark]
    for mark in marks:
        keywords |= KEYWORDS.get(mark, NO_KEYWORDS)
    deathrattles = tuple(mark for mark in marks if mark in DEATHRATTLES)
    return Minion(
        card.name, attack, health, golden, keywords, deathrattles, None, gifts, improvements, gems
    )


def _split_gifts(words: list[str], names: CardNames) -> tuple[list[str], tuple[str, ...]]:
    """Of `Wolf Pup with Hostility and Golemancy`, the words of the name, and the gifts."""
    spelt = list(map(spelling, words))
    if "with" not in spelt or not names.patch.names("gift"):
        return words, ()
    start = spelt.index("with")
    gifts = []
    for part in re.split(r"(?i) and ", " ".join(words[start + 1 :])):
        rest = part.split()  # its commas are gone, so the names themselves show where each ends
        while length := names.leading(rest, "gift"):
            gifts.append(" ".join(rest[:length]))
            del rest[:length]
        gifts += [" ".join(rest)] if rest or not part else []
    if len(gifts) > _MOST_GIFTS:
        raise InputError(f"a minion has room for {_MOST_GIFTS} gifts, not {len(gifts)}.")
    return words[:start], tuple(names.find(gift, "gift").name for gift in gifts)


def _split_marks(text: str, names: CardNames) -> tuple[list[str], list[str], list[str]]:
    """The marks that are given, those that are taken away, and the other words.

    A mark is `golden`, a keyword or a deathrattle. `-reborn` and `no reborn` take one away.
    """
    text = re.sub(r"(?i)\b(non?)-", r"\1 ", text)
    words = [word for word in re.split(r"[\s,;]+", text) if spelling(word)]
    known = _MARKS | _ABBREVIATIONS
    marks, removed, others, at = list[str](), list[str](), list[str](), 0
    while at < len(words):
        length = 2 if spelling("".join(words[at : at + 2])) in known else 1
        spelt = spelling("".join(words[at : at + length]))
        if spelt not in known or (spelt in _ABBREVIATIONS and _is_in_a_name(words, at, names)):
            others.append(words[at])
        elif words[at].lstrip("([").startswith(tuple(_MINUS)):
            removed.append(known[spelt])
        elif at and spelling(words[at - 1]) in _NEGATIONS:
            removed.append(known[spelt])
            others.pop()
        else:
            marks.append(known[spelt])
        at += length
    return marks, removed, others


def _is_in_a_name(words: list[str], at: int, names: CardNames) -> bool:
    """As `Gold` is in `Gold Coin`, even with a slip of the finger."""
    spells = map(spelling, names.patch.names("spell"))
    if get_close_matches(spelling("".join(words[at : at + 2])), list(spells), cutoff=0.9):
        return True
    spans = product(range(max(0, at - 3), at + 1), range(at + 1, at + 5))
    return any(names.has(" ".join(words[start:end])) for start, end in spans)


def _refuse_stray_words(words: list[str], names: CardNames, types: tuple[str, ...]) -> None:
    """Where a right name has other words beside it, it is those that the message is about."""
    text = " ".join(words)
    if names.get(text, types) or names.other_patch_with(text, types):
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


def _given_keywords(gifts: Iterable[str], patch: Patch) -> Keyword:
    return reduce(or_, map(patch.keywords_of_gift, gifts), NO_KEYWORDS) & VISIBLE_KEYWORDS


def short_form(minion: Minion) -> str:
    """An engine's card as a player would write it. A spell is only its name."""
    name = f"{'golden ' * minion.golden}{minion.name}"
    stats = f" {minion.attack}/{minion.health}" if minion.health else ""
    gained = "".join(f" {word}" * minion.deathrattles.count(word) for word in DEATHRATTLES)
    improved = f" improved {minion.improvements}" if minion.improvements else ""
    gems = " gems {}/{}".format(*minion.gems) if minion.gems else ""
    gifts = f" with {' and '.join(minion.gifts)}" if minion.gifts else ""
    keywords = keyword_words(minion.keywords or 0)
    return f"{name}{stats}{keywords}{gained.replace('_', ' ')}{improved}{gems}{gifts}"


def keyword_words(keywords: int) -> str:
    """Each with a space before it."""
    words = "".join(f" {word}" for word, keyword in KEYWORDS.items() if keywords & keyword)
    return words.replace("_", " ")

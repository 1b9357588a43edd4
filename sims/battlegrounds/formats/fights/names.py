"""Finding the card that a player means."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from arenalab._errors import InputError, did_you_mean
from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.engine.patch import Patch, known_patches, load_patch
from arenalab.sims.battlegrounds.formats.fights.fields import as_text, shown, spelling
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_TEXT

_NICKNAMES = {"afk": "Kay", "kael": "Kael'thas", "kalec": "Kalecgos", "rag": "Ragnaros"}
_LONGEST_NAME = 6  # words
_SIZE = re.compile(r"(.+) \((Lesser|Greater)\)$")  # which players say first
# The two sides of a comma inside stats. After a health, `200/200` starts a nameless minion.
_CUT_ATTACK = re.compile(r"(?:[^/]*[\s(:])?[1-9]\d{0,2}(?:,\d{3})*\n\d{3}(?:\s*/.*)?")
_CUT_HEALTH = re.compile(r".*/\s*[1-9]\d{0,2}(?:,\d{3})*\n\d{3}(?!\d|\s*/).*")


def name_words(text: str) -> list[str]:
    """The spelling of each word, so that `Sneed's` is `sneed` and `Yogg-Saron` is two."""
    plain = re.sub("(?i)['\N{RIGHT SINGLE QUOTATION MARK}]s\\b", "", text)
    return [word for word in map(spelling, re.split(r"[\s/-]", plain)) if word]


class CardNames:
    """A card goes by its name, the part of that before a comma, or the id of either form."""

    def __init__(self, patch: Patch) -> None:
        self.patch = patch
        cards = patch.cards[1:]
        self._by_type = {(c.type, spelling(c.name.partition(",")[0])): c for c in cards} | {
            (card.type, spelling(name)): card
            for card in cards
            for name in (card.name, _SIZE.sub(r"\2 \1", card.name), card.id, card.golden.id)
            if name
        }
        self._cards = {key: card for (_, key), card in self._by_type.items()}
        halves = [card.name.split(",", 1) for card in cards if "," in card.name]
        self._halves = [(spelling(head), spelling(tail)) for head, tail in halves]

    def get(self, text: str, types: Collection[str]) -> Facts | None:
        found = (self._by_type.get((card_type, spelling(text))) for card_type in types)
        return next(filter(None, found), None)

    def has(self, text: str) -> bool:
        """Whether this is the whole name of a card of any type."""
        return spelling(text) in self._cards

    def leading(self, words: Sequence[str], *types: str) -> int:
        """How many of the first words are the whole name of a card. The longest name counts."""
        lengths = range(min(len(words), _LONGEST_NAME), 0, -1)
        return next((n for n in lengths if self.get(" ".join(words[:n]), types)), 0)

    def find(self, value: object, *types: str) -> Facts:
        text = as_text(value)
        card = self.get(text, types) or self._by_everyday_name(text, types)
        card = card or self._cards.get(spelling(text))
        if card is None:
            hint = self.other_patch_with(text, types) or self.suggest(text, types)
            raise InputError(f"no {types[0]} {shown(text)} in patch {self.patch.version}.{hint}")
        if card.type not in types:
            raise InputError(f'"{card.name}" is a {card.type}, not a {types[0]}.')
        return card

    def _by_everyday_name(self, text: str, types: Collection[str]) -> Facts | None:
        """The only card whose name has these words in a row: `Rafaam`, `Lich King` or `Hydra`."""
        wanted = f" {' '.join(name_words(_NICKNAMES.get(spelling(text), text)))} "
        for card_type in types:  # in a hand, `Brann` is the minion and not his Blessing
            cards = [card for card in self.patch.cards if card.type == card_type]
            if found := {c.name: c for c in cards if wanted in f" {' '.join(name_words(c.name))} "}:
                return found.popitem()[1] if len(found) == 1 else None
        return None

    def other_patch_with(self, text: str, types: Collection[str]) -> str:
        """A sentence that says which other patch has the card, if one does."""
        for version in known_patches():
            if version != self.patch.version and card_names(load_patch(version)).get(text, types):
                return f" It is in patch {version}. For a fight there, write `patch: {version}`."
        return ""

    def suggest(self, text: str, types: Collection[str]) -> str:
        """As `did_you_mean`. A shortened name may fit several cards, as `Golem` does."""
        names = [name for card_type in types for name in self.patch.names(card_type)]
        word = spelling(text)
        holding = [name for name in names if word in map(spelling, re.split("[ -]", name))]
        holding = [name for name in names if spelling(name.partition("(")[0]) == word] or holding
        if not 1 <= len(holding) <= 4:
            return did_you_mean(text, names)
        return " Did you mean " + " or ".join(f'"{name}"' for name in holding) + "?"

    def rejoin_items(self, items: list[Any]) -> list[Any]:
        """Mends `[Bolvar, Fireblood]` and `[Alleycat 1,008/5]`, which YAML reads as two items."""
        mended: list[Any] = []
        for item in items:
            if mended and (joined := self._rejoined(mended[-1], item)):
                mended[-1] = joined
            else:
                mended.append(item)
        return mended

    def rejoin_keys(self, given: Mapping[Any, Any]) -> dict[Any, Any]:
        """Mends `{name: Bolvar, Fireblood}`, which YAML reads as a further key with no value."""
        mended: dict[Any, Any] = {}
        previous = None
        for key, value in given.items():
            if value is None and (joined := self._rejoined(mended.get(previous), key)):
                mended[previous] = joined
            else:
                mended[previous := key] = value
        return mended

    def _rejoined(self, first: object, second: object) -> str | None:
        """The two as one, if the comma between them is part of a name, a number or the gifts."""
        if not (isinstance(first, str) and isinstance(second, str)):
            return None
        if max(len(first), len(second)) > MAX_TEXT:
            return None
        if any(cut.fullmatch(f"{first}\n{second}") for cut in (_CUT_ATTACK, _CUT_HEALTH)):
            return f"{first},{second}"
        before, after = spelling(first), spelling(second)
        in_name = any(before.endswith(a) and after.startswith(b) for a, b in self._halves)
        return f"{first}, {second}" if in_name or self._lists_gifts(first, second) else None

    def _lists_gifts(self, first: str, second: str) -> bool:
        if "with" not in first.lower().split():
            return False
        words = second.lower().strip().removeprefix("and ").split()
        return self.leading(words, "gift") > self.leading(words, "minion", "spell")


@cache
def card_names(patch: Patch) -> CardNames:
    return CardNames(patch)

"""A patch, compiled and ready to play, and its cards by name."""

import importlib
import pkgutil
from functools import cache

from arenalab._errors import InputError, did_you_mean
from arenalab.sims.battlegrounds import cards
from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.language.declarations import CardSet
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.compiler import Tables
from arenalab.sims.battlegrounds.engine.native import CData

DEFAULT_PATCH = "20.0.2"


class Patch:
    """`cards[i]` is the card that C calls `i`, and `c` is the `const Patch *` that C takes."""

    def __init__(self, card_set: CardSet) -> None:
        self._tables = Tables(card_set)
        self.version = card_set.version
        self.rules = card_set.rules
        self.cards: list[Facts] = self._tables.cards
        self.c: CData = self._tables.patch
        playable = {card.id for card in self.cards}
        self.lacking_behaviour = [card for card in card_set.facts if card.id not in playable]
        self.counters = card_set.counters
        self.counters_of = card_set.counters_of
        self.improving = card_set.improving
        self.counting = card_set.counting
        self.not_modelled = card_set.not_modelled
        """The ids of cards that can be played, though what they do in combat is left out."""
        self._by_type = {
            (card.type, key): index
            for index, card in enumerate(self.cards)
            for key in _keys_of(card)
        }
        # Where a hero and a minion share a name, the name alone is the minion's.
        self._by_key = {key: index for (_, key), index in reversed(self._by_type.items())}

    def find(self, name: str, card_type: str = "minion") -> int:
        """The number of the card with this name or id, in any case. A golden id finds it too."""
        key = _key(name)
        if index := self._by_type.get((card_type, key)):
            return index
        for card in self.lacking_behaviour:
            if card.type == card_type and key in _keys_of(card):
                raise InputError(f'"{card.name}" is not implemented in patch {self.version}.')
        hint = did_you_mean(name, self.names(card_type))
        raise InputError(f'no {card_type} "{name}" in patch {self.version}.{hint}')

    def require_tavern(self, purpose: str) -> None:
        if not self.rules.has_tavern:
            raise InputError(
                f"patch {self.version} has combat only, so it gives the odds and the best order of "
                f"a fight. For {purpose}, there is only patch {DEFAULT_PATCH}."
            )

    def keywords_of_gift(self, name: str) -> Keyword:
        return Keyword(self.c.cards[self.find(name, "gift")].forms[0].printed.keywords)

    def is_golden_id(self, name: str) -> bool:
        golden_id = self.cards[self._by_key.get(_key(name), 0)].golden.id
        return golden_id is not None and _key(golden_id) == _key(name)

    def type_of(self, name: str) -> str | None:
        index = self._by_key.get(_key(name))
        return self.cards[index].type if index else None

    def names(self, card_type: str = "minion") -> list[str]:
        return [card.name for card in self.cards if card.type == card_type]


def _key(name: str) -> str:
    return " ".join(name.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split()).casefold()


def _keys_of(card: Facts) -> list[str]:
    return [_key(name) for name in (card.name, card.id, card.golden.id) if name]


def known_patches() -> list[str]:
    """Every folder `cards/patch_X_Y_Z` is a patch."""
    names = [module.name for module in pkgutil.iter_modules(cards.__path__)]
    return [name[len("patch_") :].replace("_", ".") for name in names if name.startswith("patch_")]


def load_patch(version: str = DEFAULT_PATCH) -> Patch:
    return _load_patch(version)


@cache
def _load_patch(version: str) -> Patch:
    if version not in known_patches():
        raise InputError(f'no patch "{version}". The patches are {", ".join(known_patches())}.')
    module = importlib.import_module(f"{cards.__name__}.patch_{version.replace('.', '_')}")
    return Patch(module.CARDS)

"""The engine's actions and features, numbered as the terms of a vocabulary."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.traits import Keyword, Tribe
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.spec import Term

Entry = tuple[str, int, Term]
"""A family's name and an index in it, as the engine's `episode.h` has them, and their term."""

ANY_CARD = ("minion", "spell", "secret", "hero", "power")

_LARGEST_SIZE = 16


class Numbering:
    """`ids[family * FAMILY_SIZE + index]` is a term's place in `terms`."""

    def __init__(self, families: Mapping[str, int], entries: Iterable[Entry]) -> None:
        listed = list(entries)
        self.terms = tuple(term for _, _, term in listed)
        self.ids = np.full((max(families.values()) + 1) * sizes.FAMILY_SIZE, -1, np.int32)
        for number, (family, index, _) in enumerate(listed):
            self.ids[families[family] * sizes.FAMILY_SIZE + index] = number


def cards_of(patch: Patch, *types: str) -> Iterator[tuple[int, Facts]]:
    return ((index, card) for index, card in enumerate(patch.cards) if card.type in types)


def words_of(flags: Tribe | Keyword) -> list[str]:
    return [str(flag.name).lower().replace("_", " ") for flag in flags]


def card_parts(role: str, card: Facts) -> tuple[str, ...]:
    """What a card in some role shares with other cards in that role."""
    traits = [card.name, card.type]
    if card.type == "minion":
        size = min(card.plain.attack + card.plain.health, _LARGEST_SIZE)
        traits += [f"tier {card.tier}", f"printed stats {size}"]
        traits += words_of(card.tribes) + words_of(card.plain.keywords)
    return tuple(f"{role}:{trait}" for trait in traits)

"""NetHack's monsters and items, as the engine lists them, and which of them the arena takes."""

import json
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from arenalab._errors import did_you_mean
from arenalab.nethack_patch import library

ROLES = (
    *("archeologist", "barbarian", "caveman", "healer", "knight", "monk", "priest"),
    *("rogue", "ranger", "samurai", "tourist", "valkyrie", "wizard"),
)
"""In NetHack's order."""

_REFUSED_TRAITS = {
    "aquatic": "it needs water, and the room has none",
    "quest": "it belongs to one role's quest, whose rules and texts the arena lacks",
}
_REFUSED_MONSTERS = {
    "long worm tail": "it is only a part of the long worm",
    "shopkeeper": "it needs a shop",
    "guard": "it needs a vault",
}
_REFUSED_ITEMS = {
    "wand of wishing": "it asks for a wish to be typed",
    "scroll of genocide": "it asks for a species to be typed",
    "scroll of charging": "it asks for an item to be chosen",
    "scroll of identify": "every item is identified already",
    "loadstone": "it curses itself and cannot be let go",
}


@dataclass(frozen=True)
class Species:
    """A kind of monster."""

    id: int
    name: str
    difficulty: int
    level: int
    speed: int
    armor_class: int
    magic_resistance: int
    traits: frozenset[str]

    @property
    def refusal(self) -> str | None:
        """Why it cannot fight in the arena."""
        reasons = [why for trait, why in _REFUSED_TRAITS.items() if trait in self.traits]
        return reasons[0] if reasons else _REFUSED_MONSTERS.get(self.name)

    @property
    def is_ordinary(self) -> bool:
        """Whether a range of difficulty includes it: the paper's rule."""
        return not (self.refusal or self.traits & {"unique", "not generated", "shape-changer"})


@dataclass(frozen=True)
class Item:
    """A kind of object."""

    id: int
    name: str
    category: str
    """weapon, launcher, projectile, armor, potion, scroll, wand or other."""
    material: str
    skill: str
    slot: str
    """Where armor is worn."""
    damage: tuple[float, float]
    """The mean against small monsters and against large ones."""
    to_hit: int
    protection: int
    delay: int
    """Turns that it takes to put on."""
    traits: frozenset[str]

    @property
    def refusal(self) -> str | None:
        """Why the hero cannot be given it."""
        if self.category == "other":
            return "the hero has actions for weapons, armor, potions, scrolls and wands only"
        return _REFUSED_ITEMS.get(self.name)


@dataclass(frozen=True)
class Catalog:
    """Everything in the game, indexed by NetHack's own ids."""

    species: tuple[Species, ...]
    items: tuple[Item, ...]


@cache
def catalog() -> Catalog:
    """Read the list that the build wrote."""
    listed = json.loads(library.built(library.CATALOG).read_text())
    for entry in (*listed["monsters"], *listed["items"]):
        entry["traits"] = frozenset(filter(None, entry["traits"].split(",")))
    for entry in listed["items"]:
        entry["damage"] = tuple(entry["damage"])
    return Catalog(
        tuple(Species(number, **entry) for number, entry in enumerate(listed["monsters"])),
        tuple(Item(number, **entry) for number, entry in enumerate(listed["items"])),
    )


@cache
def species_named(name: str) -> Species:
    """In any letter case. `ValueError` if there is none, or the arena refuses it."""
    # A werecreature is listed twice, and its human form, the later one, is taken.
    return _find(name, "monster", {entry.name.casefold(): entry for entry in catalog().species})


@cache
def item_named(name: str) -> Item:
    """In any letter case. `ValueError` if there is none, or the arena refuses it."""
    known = {entry.name.casefold(): entry for entry in catalog().items if entry.name}
    return _find(name, "item", known)


_Entry = TypeVar("_Entry", Species, Item)


def _find(name: str, noun: str, known: dict[str, _Entry]) -> _Entry:
    entry = known.get(name.strip().casefold())
    if entry is None:
        names = [other.name for other in known.values() if not other.refusal]
        endings = [other for other in names if other.endswith(f" of {name}")]
        hint = f' Did you mean "{endings[0]}"?' if endings else did_you_mean(name, names)
        raise ValueError(f'no {noun} "{name}" in NetHack 3.6.7.{hint}')
    if entry.refusal:
        raise ValueError(f'the {noun} "{entry.name}" is not supported: {entry.refusal}.')
    return entry

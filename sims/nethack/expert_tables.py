"""What a good player knows about items and monsters, as tables for the scripted expert.

A table of two axes is indexed by species and then by kind of item. Its extra last species stands
for a monster that has not been recognised.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.nethack.catalog import Item, Species, catalog, species_named
from arenalab.sims.nethack.settings import ArenaSettings

Numbers = NDArray[np.float64]

_SILVER_DAMAGE = 10.5

# Worth in points of armor class, beyond what the piece gives outright.
_ARMOR_BONUS = {
    "speed boots": 6,
    "gauntlets of power": 6,
    "cloak of displacement": 5,
    "cloak of invisibility": 3,
    "cloak of magic resistance": 2,
    "gray dragon scale mail": 1,
    "silver dragon scale mail": 1,
    "mummy wrapping": 0.1,
    "T-shirt": -9,
    "Hawaiian shirt": -9,
    "gauntlets of fumbling": -9,
    "fumble boots": -9,
    "levitation boots": -9,
    "dunce cap": -9,
}

# Its worth in hit points, the trait that gives immunity, and whether magic resistance applies.
_MISSILES = {
    "wand of death": (500, "resists death", False),
    "wand of sleep": (150, "resists sleep", True),
    "wand of polymorph": (80, "resists magic", True),
    "wand of fire": (19, "resists fire", False),
    "wand of cold": (19, "resists cold", False),
    "wand of lightning": (25, "resists shock", False),
    "wand of striking": (10, "resists magic", False),
    "wand of magic missile": (6, "resists magic", False),
    "wand of slow monster": (10, "", True),
    "wand of cancellation": (4, "", True),
    "potion of sickness": (40, "resists poison", True),
    "potion of sleeping": (15, "resists sleep", True),
    "potion of paralysis": (30, "", False),
    "potion of blindness": (15, "eyeless", False),
    "potion of confusion": (10, "", True),
    "potion of booze": (10, "", True),
    "potion of acid": (3, "resists acid", True),
}
_LASTING = ("wand of slow monster", "wand of cancellation")
_RAYS = ("death", "sleep", "fire", "cold", "lightning", "magic missile")

_HEALING = {"potion of healing": 14, "potion of extra healing": 27, "potion of full healing": 400}
_PREPARATIONS = (
    *("potion of gain level", "potion of gain ability", "potion of speed"),
    *("potion of invisibility", "scroll of confuse monster", "scroll of enchant weapon"),
)


class ExpertTables:
    """The tables, filled for the items of one scenario."""

    def __init__(self, scenario: ArenaSettings) -> None:
        unknown = replace(species_named(scenario.opponents[0]), traits=frozenset(), speed=12)
        species = [*catalog().species, replace(unknown, armor_class=5, magic_resistance=0)]
        items = catalog().items

        self.speed = np.array([monster.speed for monster in species])
        self.difficulty = np.array([monster.difficulty for monster in species])
        self.armor_class = np.array([monster.armor_class for monster in species])
        self.strikes_from_afar = _having(species, "casts spells") | _having(species, "breathes")

        self.damage = np.zeros((len(species), len(items)))
        """The mean of a hit with a weapon or a projectile."""
        self.missile_worth = np.zeros((len(species), len(items)))
        """Of zapping a wand or throwing a potion at the monster."""
        large, hates_silver = _having(species, "large"), _having(species, "hates silver")
        yields = 1 - np.array([monster.magic_resistance for monster in species]) / 100
        for item in scenario.items:
            silver = _SILVER_DAMAGE * (item.material == "silver")
            self.damage[:, item.id] = np.where(large, *item.damage[::-1]) + silver * hates_silver
            if item.name in _MISSILES:
                worth, immunity, resistible = _MISSILES[item.name]
                affected = ~_having(species, immunity) * (yields if resistible else 1)
                self.missile_worth[:, item.id] = worth * affected

        skills = sorted({item.skill for item in items})
        self.skill_bit = np.array([1 << skills.index(item.skill) for item in items])
        self.to_hit = np.array([item.to_hit for item in items])
        self.delay = np.array([item.delay for item in items])
        self.is_weapon = np.array([_is_melee_weapon(item) for item in items])
        self.is_launcher = np.array([item.category == "launcher" for item in items])
        self.is_ammunition = np.array(["needs launcher" in item.traits for item in items])
        self.is_projectile = np.array([item.category == "projectile" for item in items])
        self.is_two_handed = np.array(["two-handed" in item.traits for item in items])
        self.is_shield = np.array([item.slot == "shield" for item in items])
        self.is_suit = np.array([item.slot == "body armor" for item in items])
        self.is_wand = np.array([item.category == "wand" for item in items])
        self.is_ray = np.array([item.name.removeprefix("wand of ") in _RAYS for item in items])
        self.puts_to_sleep = np.array([item.name == "wand of sleep" for item in items])
        self.polymorphs = np.array([item.name == "wand of polymorph" for item in items])
        self.works_once = np.array([item.name in _LASTING for item in items])
        self.armor_worth = np.array([i.protection + _ARMOR_BONUS.get(i.name, 0) for i in items])
        self.healing = np.array([_HEALING.get(item.name, 0) for item in items])
        self.is_preparation = np.array([item.name in _PREPARATIONS for item in items])


def _having(species: list[Species], trait: str) -> NDArray[np.bool_]:
    return np.array([trait in monster.traits for monster in species])


def _is_melee_weapon(item: Item) -> bool:
    return item.category == "weapon" and "polearm" not in item.traits

"""A scenario's features: their names, and their values in a view."""

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.nethack.catalog import Item, Species, catalog, species_named
from arenalab.sims.nethack.settings import MAX_LEVEL, ArenaSettings
from arenalab.sims.nethack.variants import variants_of
from arenalab.sims.nethack.wire import KINDS, VARIANTS, Fact, Records, Verb
from arenalab.sims.spec import Term

_RENAMED = {
    Fact.PROJECTILES_ON_GROUND: "projectiles on the ground",
    Fact.ON_PROJECTILES: "standing on projectiles",
    Fact.OTHER_MONSTERS: "other monsters visible",
}
_FACTS = [_RENAMED.get(f, f.name.lower().replace("_", " ")) for f in Fact if f <= Fact.SAME_TURN]
_ATTRIBUTES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_MEASURES = {
    "experience level": MAX_LEVEL,
    "hit points": 300,
    "power": 300,
    "armor class": 20,
    **dict.fromkeys(_ATTRIBUTES, 25),
    "distance": 0,
    "monster still": 10,
    "melee hits": 20,
    "missile hits": 10,
    "room ahead": 0,
    "room behind": 0,
}
"""In the view's order, each with the amount that scales to 1. 0 means the room's length."""
_ITEM_USES = {
    "potion": {Verb.QUAFF: "has quaffed", Verb.THROW: "has thrown"},
    "scroll": {Verb.READ: "has read"},
    "wand": {Verb.ZAP: "has zapped"},
}
_MOST_ZAPS = 4
_ALIGNMENTS = ("chaotic", "neutral", "lawful")
_MOST_CHARGES = 8  # of a new wand that is aimed


class Features:
    """Encodes views. Each column has a fixed role, so padding is left where it falls."""

    def __init__(self, scenario: ArenaSettings) -> None:
        fixed = (*_MEASURES, "health", *_FACTS, f"role {scenario.role}")
        terms = [Term(name) for name in fixed]
        self._fixed_ids = np.arange(len(terms))
        self._fact_columns = slice(len(_MEASURES) + 1, len(terms) - 1)
        farthest = max(scenario.room_width, scenario.room_height) - 1
        self._scales = 1 / np.array([full or farthest for full in _MEASURES.values()], np.float32)

        self._neutral = len(terms) + _ALIGNMENTS.index("neutral")
        terms += [Term(f"alignment {name}") for name in _ALIGNMENTS]

        # The engine says -1 until the monster is recognised, which indexes the extra last entry.
        self._monsters = np.full(len(catalog().species) + 1, len(terms), np.int32)
        self._monsters[-1] = len(terms) + 1
        terms += [Term("monster of another species"), Term("monster not yet seen")]
        for name in scenario.opponents:
            self._monsters[[s.id for s in catalog().species if s.name == name]] = len(terms)
            terms.append(_monster_term(species_named(name)))

        self._items = np.zeros((KINDS * VARIANTS, 2), np.int32)
        self._amounts = np.zeros((KINDS, 256), np.float32)
        for item in scenario.items:
            self._amounts[item.id] = _amount_values(item, scenario.projectile_count)
            for equipped, state in enumerate(_states(item)):
                for variant in variants_of(item):
                    self._items[variant.key, equipped] = len(terms)
                    terms.append(variant.term(state))

        self._item_uses = np.zeros((KINDS, len(Verb)), np.int32)
        self._item_use_scales = np.ones(len(Verb), np.float32)
        self._item_use_scales[Verb.ZAP] = 1 / _MOST_ZAPS
        for item in scenario.items:
            for verb, done in _ITEM_USES.get(item.category, {}).items():
                self._item_uses[item.id, verb] = len(terms)
                terms.append(Term(f"{done} {item.name}", (f"verb:{done}",)))

        self.terms = tuple(terms)
        first_item = len(self._fixed_ids) + 2
        self._pack_columns = slice(first_item, first_item + scenario.pack_size)
        self.width = self._pack_columns.stop + scenario.item_use_count

    def encode(
        self, views: Records, keys: NDArray[np.intp]
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The ids and the values."""
        fixed, pack = len(self._fixed_ids), views["pack"]
        ids = np.empty((len(views), self.width), np.int32)
        ids[:, :fixed] = self._fixed_ids
        ids[:, fixed] = views["alignment"] + self._neutral
        ids[:, fixed + 1] = self._monsters[views["species"]]
        ids[:, self._pack_columns] = self._items.take(2 * keys + pack["equipped"])

        values = np.ones((len(views), self.width), np.float32)
        scaled = len(self._scales)
        values[:, :scaled] = views["measures"] * self._scales
        values[:, scaled] = views["health"] / np.maximum(views["max_health"], 1)
        bits = views["fact_bytes"]
        values[:, self._fact_columns] = np.unpackbits(bits, 1, len(_FACTS), bitorder="little")
        values[:, self._pack_columns] = self._amounts[pack["kind"], pack["amount"]]

        item_uses, rest = views["item_uses"], self._pack_columns.stop
        if item_uses.size:
            ids[:, rest:] = self._item_uses[item_uses["kind"], item_uses["verb"]]
            values[:, rest:] = item_uses["times"] * self._item_use_scales[item_uses["verb"]]
        return ids, values.clip(-1, 1, out=values)


def _monster_term(species: Species) -> Term:
    traits = sorted(species.traits - {"not generated", "unique"})
    return Term(f"monster {species.name}", tuple(f"monster:{trait}" for trait in traits))


def _states(item: Item) -> tuple[str, ...]:
    if item.category in ("weapon", "launcher"):
        return "carrying", "wielding"
    return ("carrying", "wearing") if item.category == "armor" else ("carrying",)


def _amount_values(item: Item, stack_size: int) -> NDArray[np.float64]:
    amounts = np.arange(256)
    if item.category == "wand":  # an empty wand is still there, so its value is not 0
        return (amounts + 1) / (_MOST_CHARGES + 1)
    return amounts / (stack_size if item.category == "projectile" else 1)

"""A scenario's features: their names, and the tables that give their values in a view."""

import numpy as np

from arenalab.sims.nethack.catalog import Item, Species, catalog, species_named
from arenalab.sims.nethack.native import Tables
from arenalab.sims.nethack.settings import MAX_LEVEL, ArenaSettings
from arenalab.sims.nethack.variants import variants_of
from arenalab.sims.nethack.wire import KINDS, VARIANTS, Fact, Verb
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
    """Each column of an observation has a fixed role, so padding is left where it falls."""

    def __init__(self, scenario: ArenaSettings) -> None:
        fixed = (*_MEASURES, "health", *_FACTS, f"role {scenario.role}")
        terms = [Term(name) for name in fixed]
        farthest = max(scenario.room_width, scenario.room_height) - 1
        scales = 1 / np.array([full or farthest for full in _MEASURES.values()], np.float32)

        neutral = len(terms) + _ALIGNMENTS.index("neutral")
        terms += [Term(f"alignment {name}") for name in _ALIGNMENTS]

        monsters, not_yet_seen = np.full(len(catalog().species), len(terms)), len(terms) + 1
        terms += [Term("monster of another species"), Term("monster not yet seen")]
        for name in scenario.opponents:
            monsters[[s.id for s in catalog().species if s.name == name]] = len(terms)
            terms.append(_monster_term(species_named(name)))

        items = np.zeros((KINDS * VARIANTS, 2), np.int32)
        amounts = np.zeros((KINDS, 2), np.int16)
        for item in scenario.items:
            amounts[item.id] = _amount_scale(item, scenario.projectile_count)
            for equipped, state in enumerate(_states(item)):
                for variant in variants_of(item):
                    items[variant.key, equipped] = len(terms)
                    terms.append(variant.term(state))

        item_uses = np.zeros((KINDS, len(Verb)), np.int32)
        item_use_scales = np.ones(len(Verb), np.float32)
        item_use_scales[Verb.ZAP] = 1 / _MOST_ZAPS
        for item in scenario.items:
            for verb, done in _ITEM_USES.get(item.category, {}).items():
                item_uses[item.id, verb] = len(terms)
                terms.append(Term(f"{done} {item.name}", (f"verb:{done}",)))

        self.terms = tuple(terms)
        # The alignment and the monster take a column each.
        self.width = len(fixed) + 2 + scenario.pack_size + scenario.item_use_count
        self.tables = Tables(
            "feature_tables",
            width=self.width,
            pack_size=scenario.pack_size,
            item_use_count=scenario.item_use_count,
            neutral=neutral,
            not_yet_seen=not_yet_seen,
            scales=scales,
            monsters=monsters,
            items=items,
            amounts=amounts,
            item_uses=item_uses,
            item_use_scales=item_use_scales,
        )


def _monster_term(species: Species) -> Term:
    traits = sorted(species.traits - {"not generated", "unique"})
    return Term(f"monster {species.name}", tuple(f"monster:{trait}" for trait in traits))


def _states(item: Item) -> tuple[str, ...]:
    if item.category in ("weapon", "launcher"):
        return "carrying", "wielding"
    return ("carrying", "wearing") if item.category == "armor" else ("carrying",)


def _amount_scale(item: Item, stack_size: int) -> tuple[int, int]:
    """What is added to the item's amount, and the sum that scales to 1."""
    if item.category == "wand":  # an empty wand is still there, so its value is not 0
        return 1, _MOST_CHARGES + 1
    return 0, stack_size if item.category == "projectile" else 1

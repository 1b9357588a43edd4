"""The states of an item that features and actions tell apart, and their names."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.nethack.catalog import Item
from arenalab.sims.nethack.wire import VARIANTS, Records
from arenalab.sims.spec import Term

_BUC = ("cursed", "uncursed", "blessed")


@dataclass(frozen=True)
class Variant:
    """An item with its enchantment (capped at one either way), BUC status and condition."""

    item: Item
    enchantment: int
    buc: str
    eroded: bool

    @property
    def number(self) -> int:
        """As in `struct pack_entry`."""
        return (self.enchantment + 1) * 6 + _BUC.index(self.buc) * 2 + self.eroded

    @property
    def key(self) -> int:
        """As `keys_of` gives it."""
        return self.item.id * VARIANTS + self.number

    def term(self, verb: str) -> Term:
        """Such as "equip cursed eroded +1 katana". Each part includes the verb."""
        item = self.item
        erosion = "eroded" if self.eroded else ""
        enchantment = f"{self.enchantment:+}" if "enchantable" in item.traits else ""
        aspects = {
            "item": item.name,
            "class": item.category,
            "material": item.material if item.skill else "",
            "skill": item.skill,
            "slot": item.slot,
            "hands": "two" if "two-handed" in item.traits else "",
            # The usual state has no part, so that parts learn the difference from it.
            "buc": "" if self.buc == "uncursed" else f"{self.buc} {item.category}",
            "enchantment": enchantment if self.enchantment else "",
            "condition": erosion,
        }
        parts = [f"{verb}:{aspect} {value}" for aspect, value in aspects.items() if value]
        name = " ".join(filter(None, (verb, self.buc, erosion, enchantment, item.name)))
        return Term(name, (f"verb:{verb}", *parts))


def variants_of(item: Item) -> list[Variant]:
    """Every state that the game can put the item in."""
    is_gear = "enchantable" in item.traits
    enchantments = (-1, 0, 1) if is_gear else (0,)
    conditions = (False, True) if is_gear and "erodible" in item.traits else (False,)
    return [Variant(item, *state) for state in product(enchantments, _BUC, conditions)]


def keys_of(views: Records) -> NDArray[np.intp]:
    """For each entry of each pack, a number below `KINDS * VARIANTS` for its item and state."""
    pack = views["pack"]
    return np.asarray(pack["kind"].astype(np.intp) * VARIANTS + pack["variant"])

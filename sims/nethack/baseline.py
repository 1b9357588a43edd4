"""The paper's two baselines, as one policy: they differ only in the items that the hero has."""

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.nethack.actions import Actions
from arenalab.sims.nethack.catalog import catalog
from arenalab.sims.nethack.settings import ArenaSettings
from arenalab.sims.nethack.variants import keys_of
from arenalab.sims.nethack.wire import Fact, Records, Verb, holds
from arenalab.sims.seeds import uniform
from arenalab.sims.simulator import Flags, Integers

_ITEM_RATE = 0.25
_SALTS = np.arange(3)
_LAYERS = {"shirt": 3, "body armor": 2}  # what lies underneath has to go on first


class Baseline:
    """Equips a random weapon and all the armor it can, then attacks or uses a random item."""

    def __init__(self, scenario: ArenaSettings, actions: Actions) -> None:
        self._actions = actions
        items = catalog().items
        skills = sorted({item.skill for item in items})
        self._is_weapon = np.array([i.category in ("weapon", "launcher") for i in items])
        self._is_launcher = np.array([i.category == "launcher" for i in items])
        self._is_consumable = np.array([i.category in ("potion", "scroll", "wand") for i in items])
        self._layers = np.array([_LAYERS.get(i.slot, 1) if i.slot else 0 for i in items])
        self._skills = np.array([skills.index(item.skill) for item in items])
        self._shot_by = np.where(["needs launcher" in i.traits for i in items], self._skills, -1)

    def choose(self, views: Records, dice: NDArray[np.uint64]) -> Integers:
        """An action for each view. Each rule below overrides those before it."""
        pack, keys, rows = views["pack"], keys_of(views), np.arange(len(views))
        kinds = pack["kind"].astype(np.intp)
        uses = self._actions.uses(views, keys)
        usable = uses >= 0
        pick, item_roll, throw_roll = uniform(dice[:, None], _SALTS).T

        is_weapon = self._is_weapon[kinds]
        wielded = (kinds * (is_weapon & (pack["equipped"] != 0))).max(axis=1)
        adjacent = holds(views, Fact.MONSTER_ADJACENT)
        chosen = np.where(adjacent, Verb.ATTACK.value, Verb.APPROACH.value)

        fits = usable & (self._shot_by[kinds] == self._skills[wielded][:, None])
        shoots = self._is_launcher[wielded] & fits.any(axis=1)
        shot = uses[rows, fits.argmax(axis=1)]
        aimed = np.where(holds(views, Fact.LINED_UP), shot, Verb.LINE_UP_CLOSER.value)
        chosen = np.where(shoots, aimed, chosen)
        chosen[~holds(views, Fact.MONSTER_VISIBLE)] = Verb.MOVE_RANDOMLY

        has_item, place = _pick(usable & self._is_consumable[kinds], pick)
        throw = self._actions.throws(views, keys)[rows, place]
        use = np.where((throw >= 0) & (throw_roll < 0.5), throw, uses[rows, place])
        chosen = np.where(has_item & (item_roll < _ITEM_RATE), use, chosen)

        layers = self._layers[kinds] * usable
        chosen = np.where(layers.any(axis=1), uses[rows, layers.argmax(axis=1)], chosen)

        has_weapon, place = _pick(usable & is_weapon, pick)
        return np.where(has_weapon & (wielded == 0), uses[rows, place], chosen)


def _pick(candidates: Flags, chance: NDArray[np.float64]) -> tuple[Flags, NDArray[np.intp]]:
    """Whether each row has a candidate, and the column of a uniformly chosen one."""
    counts = candidates.cumsum(axis=1)
    totals = counts[:, -1]
    return totals > 0, (counts > (chance * totals)[:, None]).argmax(axis=1)

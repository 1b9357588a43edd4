"""How each seed's fight begins: the monster, the hero's level and the sampled inventory."""

import numpy as np

from arenalab.sims.nethack.catalog import item_named, species_named
from arenalab.sims.nethack.settings import ArenaSettings
from arenalab.sims.nethack.wire import KINDS, Records, opening_type
from arenalab.sims.seeds import mix, named_seed
from arenalab.sims.simulator import Integers

_GAME_SALT = named_seed("nethack", "game")
_PROJECTILE_SALT = named_seed("nethack", "projectile")
_POOL_BITS = 8


class Openings:
    """Draws the openings of many seeds at once."""

    def __init__(self, scenario: ArenaSettings) -> None:
        self.type = opening_type(scenario.kit_size)
        self._species = np.array([species_named(name).id for name in scenario.opponents])
        self._levels = np.array([scenario.level_against(name) for name in scenario.opponents])

        # Every entry of every pool gets a random rank, with the pool's number in its top bits.
        # One sort then shuffles all the pools, and each one's draws stand in known columns.
        kinds: list[int] = []
        salts, numbers, columns = [], [], []
        for number, (label, pool) in enumerate(scenario.pools.items()):
            columns += list(range(len(kinds), len(kinds) + pool.count))
            kinds += [item_named(name).id for name in pool.items]
            salts += [named_seed(label, name) for name in pool.items]
            numbers += [number << (64 - _POOL_BITS)] * len(pool.items)
        self._kinds = np.array(kinds, np.int16)
        self._salts = np.array([*salts, _PROJECTILE_SALT, _GAME_SALT], np.uint64)
        self._pool_numbers = np.array(numbers, np.uint64)
        self._columns = np.array(columns, np.intp)

        self._stack_sizes = np.zeros(KINDS, np.int16)
        self._fitting = np.zeros((KINDS, len(scenario.projectiles) + 1), np.int16)
        self._fitting_counts = np.ones(KINDS, np.uint64)
        for item in scenario.items:
            is_projectile = item.category == "projectile"
            self._stack_sizes[item.id] = scenario.projectile_count if is_projectile else 1
            if item.category == "launcher":
                fitting = [item_named(name).id for name in scenario.projectiles_for(item.name)]
                self._fitting[item.id, : len(fitting)] = fitting
                self._fitting_counts[item.id] = len(fitting)

    def draw(self, slots: Integers, seeds: Integers) -> Records:
        """A record of `self.type` for each seed."""
        bits = mix(seeds[:, None], self._salts)
        ranks = bits[:, :-2] >> np.uint64(_POOL_BITS) | self._pool_numbers
        drawn = self._kinds[ranks.argsort(axis=1)[:, self._columns]]
        projectiles = self._fitting[drawn, bits[:, -2:-1] % self._fitting_counts[drawn]]
        projectiles.sort(axis=1)

        openings = np.empty(len(seeds), self.type)
        kit = openings["kit"]
        kinds = np.concatenate([drawn, projectiles[:, ::-1]], axis=1)[:, : kit.shape[1]]
        kit["kind"], kit["count"] = kinds, self._stack_sizes[kinds]
        openings["seed"], openings["slot"] = bits[:, -1], slots
        turn = seeds % len(self._species)
        openings["species"], openings["level"] = self._species[turn], self._levels[turn]
        return openings

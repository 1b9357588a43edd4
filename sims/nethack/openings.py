"""How each seed's fight begins: the monster, the hero's level and the sampled inventory."""

import numpy as np

from arenalab.sims.nethack.catalog import item_named, species_named
from arenalab.sims.nethack.native import Tables, functions
from arenalab.sims.nethack.settings import ArenaSettings
from arenalab.sims.nethack.wire import HEADERS, KINDS, Records, opening_type
from arenalab.sims.seeds import named_seed
from arenalab.sims.simulator import Integers

_INTEGERS = HEADERS.typeof("int64_t[]")


class Openings:
    """Draws the openings of many seeds at once, in nethack_patch/arena/draw.c."""

    def __init__(self, scenario: ArenaSettings) -> None:
        self.type = opening_type(scenario.kit_size)
        stack_sizes, fitting_counts = np.zeros((2, KINDS), np.int16)
        fitting = np.zeros((KINDS, len(scenario.projectiles)), np.int16)
        for item in scenario.items:
            stack_sizes[item.id] = scenario.projectile_count if item.category == "projectile" else 1
            if item.category == "launcher":
                kinds = [item_named(name).id for name in scenario.projectiles_for(item.name)]
                fitting[item.id, : len(kinds)], fitting_counts[item.id] = kinds, len(kinds)

        pools = scenario.pools
        entries = [(label, name) for label, pool in pools.items() for name in pool.items]
        self._tables = Tables(
            "opening_tables",
            game_salt=named_seed("nethack", "game"),
            projectile_salt=named_seed("nethack", "projectile"),
            opponent_count=len(scenario.opponents),
            pool_count=len(pools),
            kit_size=scenario.kit_size,
            most_fitting=len(scenario.projectiles),
            species=np.array([species_named(name).id for name in scenario.opponents]),
            levels=np.array([scenario.level_against(name) for name in scenario.opponents]),
            pool_sizes=np.array([len(pool.items) for pool in pools.values()]),
            draw_counts=np.array([pool.count for pool in pools.values()]),
            kinds=np.array([item_named(name).id for _, name in entries]),
            # An entry's rank follows from its names, so one pool's draws do not depend on another.
            salts=np.array([named_seed(*entry) for entry in entries], np.uint64),
            stack_sizes=stack_sizes,
            fitting_counts=fitting_counts,
            fitting=fitting,
        )

    def draw(self, slots: Integers, seeds: Integers) -> Records:
        """A record of `self.type` for each slot and its seed."""
        numbers = np.array([slots, seeds], np.int64)
        records = bytearray(len(seeds) * self.type.itemsize)
        functions().arena_draw(
            self._tables.pointer,
            HEADERS.from_buffer(_INTEGERS, numbers[0]),
            HEADERS.from_buffer(_INTEGERS, numbers[1]),
            len(seeds),
            HEADERS.from_buffer(records),
        )
        return np.frombuffer(records, self.type)

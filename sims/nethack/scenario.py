"""NetHack's scenarios, which open a simulator: the two of the paper, and `dungeon`."""

from arenalab.sims.measures import SURVIVAL_RATE, WIN_RATE
from arenalab.sims.nethack import paper
from arenalab.sims.nethack.dungeon.settings import DungeonSettings
from arenalab.sims.nethack.settings import ArenaSettings, ItemPool
from arenalab.sims.simulator import Simulator


class ArenaScenario(ArenaSettings):
    """The settings of an arena fight, ready to be played."""

    measure = WIN_RATE

    def open(self, size: int) -> Simulator:
        # Imported late, so that reading a profile loads neither ZMQ nor the C parser.
        from arenalab.sims.nethack.simulator import ArenaSimulator

        return ArenaSimulator(self, size)


class DungeonScenario(DungeonSettings):
    """The settings of fights in the dungeon, ready to be played."""

    measure = SURVIVAL_RATE

    def open(self, size: int) -> Simulator:
        from arenalab.sims.nethack.dungeon.simulator import DungeonSimulator

        return DungeonSimulator(self, size)


def _paper_scenario(name: str, level_offset: int, **pools: ItemPool) -> ArenaScenario:
    weapons = {label: _paper_pool(items) for label, items in paper.WEAPONS.items()}
    return ArenaScenario.model_construct(
        name=name, level_offset=level_offset, item_pools=weapons | pools
    )


def _paper_pool(items: tuple[str, ...], count: int = 1) -> ItemPool:
    return ItemPool.model_construct(items=items, count=count)


# Made without validation, so that importing this module does not need the built engine.
PAPER_SCENARIOS = {
    "weapons": _paper_scenario("weapons", level_offset=2),
    "items": _paper_scenario(
        "items",
        level_offset=-3,
        armor=_paper_pool(paper.ARMOR, count=5),
        potion=_paper_pool(paper.POTIONS),
        scroll=_paper_pool(paper.SCROLLS),
        wand=_paper_pool(paper.WANDS),
    ),
}
SCENARIOS: dict[str, ArenaScenario | DungeonScenario] = {
    **PAPER_SCENARIOS,
    "dungeon": DungeonScenario(name="dungeon"),
}

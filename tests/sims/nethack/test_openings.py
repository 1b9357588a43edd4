from collections import Counter

import numpy as np
import pytest

from arenalab.sims.nethack.catalog import catalog, species_named
from arenalab.sims.nethack.openings import Openings
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS


def kits(scenario, count):
    drawn = Openings(scenario).draw(np.zeros(count, int), np.arange(count))
    items = catalog().items
    return [[(items[kind], size) for kind, size in kit.tolist() if size] for kit in drawn["kit"]]


def test_a_kit_is_what_the_paper_describes():
    for kit in kits(PAPER_SCENARIOS["items"], 300):
        assert Counter(item.category for item, _ in kit) == Counter(
            weapon=4, launcher=1, projectile=1, armor=5, potion=1, scroll=1, wand=1
        )
        assert len({item.name for item, _ in kit}) == 14
        materials = {item.material for item, _ in kit if item.category == "weapon"}
        assert materials == {"iron", "silver", "wooden", "metal"}
        ranged = {item.category: (item.skill, size) for item, size in kit}
        assert ranged["projectile"] == (ranged["launcher"][0], 10)


def test_the_items_of_a_pool_are_equally_likely():
    scenario, draws = PAPER_SCENARIOS["items"], 6000
    seen = Counter(item.name for kit in kits(scenario, draws) for item, _ in kit)
    for pool in scenario.item_pools.values():
        expected = draws * pool.count / len(pool.items)
        for name in pool.items:
            assert seen[name] == pytest.approx(expected, abs=4.5 * expected**0.5)
    assert seen.keys() >= set(scenario.projectiles)


def test_changing_one_pool_leaves_the_draws_of_the_others():
    weapons, items = (kits(PAPER_SCENARIOS[name], 50) for name in ("weapons", "items"))
    assert all(set(fewer) < set(more) for fewer, more in zip(weapons, items, strict=True))


@pytest.mark.parametrize(("name", "offset"), [("weapons", 2), ("items", -3)])
def test_seeds_take_the_monsters_in_turn_at_the_papers_levels(name, offset):
    scenario = PAPER_SCENARIOS[name]
    with scenario.open(24) as simulator:
        simulator.reset(range(24), range(120, 144))
        for view, monster in zip(simulator.views, scenario.opponents * 2, strict=True):
            species = species_named(monster)
            assert view["species"] in (species.id, -1)
            assert view["level"] == species.difficulty + offset
            assert (view["place"].tolist(), view["target"].tolist()) == ([0, 0], [15, 7])

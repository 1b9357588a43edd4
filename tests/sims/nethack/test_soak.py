import re
from pathlib import Path

import pytest

from arenalab.sims.games import named_scenario
from arenalab.sims.nethack.catalog import ROLES
from arenalab.sims.nethack.dungeon.killers import can_be_foe
from arenalab.sims.nethack.scenario import SCENARIOS

pytestmark = pytest.mark.soak


def resident_megabytes(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def assert_reliable(results):
    errors = {
        seed: (result.ending.opponent, result.ending.details["error"])
        for seed, result in results.items()
        if result.ending.outcome == "engine_error"
    }
    assert len(errors) < 0.0001 * len(results), errors


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_million_random_steps_bring_no_error_and_no_leak(play, sized, name):
    fights = sized(1_000, 25_000)
    with SCENARIOS[name].open(128) as simulator:
        worker = simulator.engine.pid
        results = play(simulator, "random", range(fights))
        warm = resident_megabytes(worker)
        results |= play(simulator, "random", range(fights, 2 * fights))
        assert simulator.engine.pid == worker
        assert resident_megabytes(worker) < warm + 1
    assert sum(result.steps for result in results.values()) >= sized(40_000, 1_000_000)
    assert_reliable(results)


@pytest.mark.parametrize("policy", ["random", "baseline", "expert"])
@pytest.mark.parametrize("summoning", [False, True])
def test_every_supported_monster_can_be_fought(
    play, scenario, every_monster, sized, policy, summoning
):
    chosen = scenario("items", monsters=every_monster, summoning=summoning)
    assert_reliable(play(chosen, policy, range(sized(1, 100) * len(every_monster))))


@pytest.mark.parametrize("role", ROLES)
def test_every_role_can_use_every_item_in_any_room(
    play, scenario, every_monster, every_item, sized, role
):
    width, height = [(2, 2), (16, 8), (3, 19), (76, 5)][ROLES.index(role) % 4]
    chosen = scenario(
        monsters=every_monster,
        role=role,
        room_width=width,
        room_height=height,
        item_pools={"any": {"items": every_item, "count": 25}},
        summoning=True,
    )
    seeds = range(0, sized(3, 10) * len(every_monster), sized(5, 1))
    crowded = play(chosen, "random", seeds, hashed=True)
    assert_reliable(crowded)
    assert play(chosen, "random", seeds[::-1], size=31, hashed=True) == crowded


@pytest.mark.parametrize("policy", ["random", "baseline", "expert"])
def test_every_foe_can_be_fought_at_any_depth_of_the_dungeon(play, every_monster, sized, policy):
    foes = list(filter(can_be_foe, every_monster))
    chosen = named_scenario("dungeon", {"monsters": foes, "max_depth": 20, "danger": 2.0})
    assert_reliable(play(chosen, policy, range(sized(500, 50_000))))

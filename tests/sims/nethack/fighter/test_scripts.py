"""The dungeon's two scripts are yardsticks, so their play is pinned."""

import pytest

import arenalab

FIGHTS = 600
PINNED = {
    "baseline": ({"win": 206, "escaped": 24, "death": 363, "timeout": 7}, 6162),
    "expert": ({"win": 162, "escaped": 343, "death": 71, "timeout": 24}, 21639),
}
"""The outcomes, and the actions taken in all."""


@pytest.fixture(scope="module")
def results():
    return {name: arenalab.evaluate(name, "dungeon", episodes=FIGHTS) for name in PINNED}


@pytest.mark.parametrize("name", PINNED)
def test_a_script_plays_as_it_always_has(results, name):
    steps = sum(episode["steps"] for episode in results[name].episodes)
    assert (results[name].outcomes, steps) == PINNED[name]


def test_the_expert_fails_often_but_far_less_than_approach_and_hit(results):
    assert results["expert"].failure_rate >= 0.1
    assert 2 * results["expert"].failure_interval[1] < results["baseline"].failure_interval[0]

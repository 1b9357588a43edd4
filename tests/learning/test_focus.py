import itertools
from collections import Counter

import pytest

from arenalab.learning.focus import Focus
from arenalab.learning.online import train_online
from arenalab.learning.settings import OnlineSettings
from arenalab.sims.episodes import Episodes
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.replay import first_difference


@pytest.fixture(scope="module")
def arena():
    changes = {"monsters": ("newt", "jackal", "Olog-hai"), "level": 6}
    with PAPER_SCENARIOS["weapons"].model_copy(update=changes).open(16) as simulator:
        yield simulator


def test_an_opponent_keeps_its_seeds_in_step_with_the_return_that_is_missing(arena):
    focus = Focus(arena, 0.8)
    for seed, total_reward in enumerate([10, 5, 0]):
        focus.record(seed, total_reward)
    kept = Counter(seed % 3 for seed in focus.choose(range(6000)))
    assert [kept[n] / 2000 for n in range(3)] == pytest.approx([0.2, 0.6, 1], abs=0.03)


def test_a_focused_training_meets_the_hard_monster_most_and_its_episodes_replay(arena):
    settings, chunks = OnlineSettings(steps=4000, hidden=(8,), warm_up=0.9, focus=0.9), []
    settings = settings.model_copy(update={"exploration": 1, "final_epsilon": 1})
    train_online(arena, settings, seeds=itertools.count(), seed=0, log=chunks.append)
    (chunk,) = chunks
    met = Counter(chunk.summaries["opponent"].to_pylist())
    assert met["Olog-hai"] > 1.5 * met["newt"]
    rows = chunk.summaries["steps"][-1].as_py() + 1
    last = Episodes(chunk.spec, chunk.summaries[-1:], chunk.steps[-rows:])
    with arena.scenario.open(1) as simulator:
        assert first_difference(simulator, last) is None

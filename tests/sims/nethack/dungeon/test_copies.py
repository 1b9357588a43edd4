"""Seeds, snapshots, and copies whose hidden state is drawn afresh."""

import os
import re
import signal

import numpy as np
import pytest

from arenalab._errors import InputError
from arenalab.sims.games import named_scenario
from arenalab.sims.nethack.dungeon.simulator import MAX_REDRAWS
from arenalab.sims.policies import random_policy

DUNGEON = named_scenario("dungeon", {})


def finish(simulator):
    """Each slot's ending under the expert."""
    expert = simulator.scripted_policy("expert")
    while simulator.observations.running.any():
        simulator.step(expert(simulator.observations))
    return [simulator.ending(slot) for slot in range(simulator.size)]


def copies(simulator, seed):
    simulator.reset([0], [seed])
    snapshot = simulator.snapshot(0)
    for slot in range(simulator.size):
        simulator.restore(slot, snapshot)


@pytest.mark.parametrize("policy", ["random", "expert"])
def test_a_seed_gives_the_same_fight_in_any_slot_batch_and_order(play, policy):
    seeds = range(60)
    alone = play(DUNGEON, policy, seeds, size=1, hashed=True)
    assert len({result.digest for result in alone.values()}) == len(seeds)
    assert play(DUNGEON, policy, seeds[::-1], size=7, hashed=True) == alone
    assert play(DUNGEON, policy, seeds, size=300, hashed=True) == alone


def test_looking_at_a_fight_does_not_change_it():
    with DUNGEON.open(32) as watched, DUNGEON.open(32) as unwatched:
        for simulator in watched, unwatched:
            simulator.reset(range(32), range(32))
        for _ in range(20):
            for slot in range(32):
                watched.render(slot)
            actions = random_policy(watched.observations)
            one, other = (games.step(actions).observations for games in (watched, unwatched))
            assert np.array_equal(one.values, other.values)


def test_each_game_has_its_own_map_and_appearances():
    with DUNGEON.open(200) as simulator:
        simulator.reset(range(200), range(200))
        screens = [simulator.render(slot) for slot in range(200)]
    maps = {"\n".join(screen.splitlines()[:21]) for screen in screens}
    assert len(maps) == 200
    assert all(any(symbol in drawn for drawn in maps) for symbol in "#+<>^{`")
    text = "\n".join(screens)
    assert len(set(re.findall(r"scrolls? labeled ([A-Z ]+)", text))) > 25
    assert len(re.findall(r"potions?$", text, re.MULTILINE)) > len(re.findall("potions? of", text))


def test_nothing_that_the_player_sees_depends_on_what_is_hidden():
    """The engine builds the whole sight again after a redraw, and fails if a byte differs."""
    with DUNGEON.open(256) as simulator:
        simulator.reset(range(256), range(256))
        for t in range(20):
            running = np.flatnonzero(simulator.observations.running)
            simulator.redraw(running, running + 1000 * t)
            assert not simulator.step(random_policy(simulator.observations)).failed.any()


def test_copies_end_alike_unless_they_are_drawn_afresh():
    with DUNGEON.open(16) as simulator:
        copies(simulator, seed=5)
        first, *others = finish(simulator)
        assert others == [first] * 15

        copies(simulator, seed=5)
        simulator.redraw(range(16), [*range(8), *range(8)])
        endings = finish(simulator)
    assert endings[:8] == endings[8:]
    assert len({(one.details["turns"], one.details["health"]) for one in endings}) > 4


def test_an_unknown_potion_is_another_in_each_redrawn_copy():
    with DUNGEON.open(24) as simulator:
        names = [term.name for term in simulator.spec.vocabulary.actions]
        uses = [number for number, name in enumerate(names) if name.startswith("use item")]
        effects = []
        for seed in range(12):
            copies(simulator, seed)
            for action in set(uses) & set(simulator.observations.legal[0].tolist()):
                copies(simulator, seed)
                simulator.redraw(range(24), range(24))
                simulator.step([action] * 24)
                said = {simulator.render(slot).splitlines()[0] for slot in range(24)}
                effects.append(sum(bool(re.search("taste|feel|Huh", line)) for line in said))
    assert max(effects) >= 5


def test_a_snapshot_keeps_its_redraws():
    with DUNGEON.open(2) as simulator:
        copies(simulator, seed=5)
        simulator.step(random_policy(simulator.observations))
        simulator.redraw([0], [9])
        simulator.step(random_policy(simulator.observations))
        assert simulator.restore(1, simulator.snapshot(0)).t.tolist() == [2, 2]
        one, other = finish(simulator)
    assert one == other


def test_redraws_need_a_running_fight_and_are_limited():
    with DUNGEON.open(1) as simulator:
        with pytest.raises(InputError, match="reset first"):
            simulator.redraw([0], [0])
        simulator.reset([0], [0])
        for seed in range(MAX_REDRAWS):
            simulator.redraw([0], [seed])
        with pytest.raises(InputError, match="at most"):
            simulator.redraw([0], [0])


def test_a_lost_worker_loses_its_running_fights_only():
    with DUNGEON.open(2) as simulator:
        simulator.reset([0, 1], [0, 1])
        os.kill(simulator.engine.pid, signal.SIGKILL)
        step = simulator.step(random_policy(simulator.observations))
        assert (step.failed & (step.rewards == 0)).all()
        assert "crashed" in simulator.ending(0).details["error"]
        assert simulator.reset([0], [0]).running[0]


def test_the_map_stays_in_place_in_pictures():
    with DUNGEON.open(16) as simulator:
        simulator.reset(range(16), range(16))
        columns, rows = simulator.screen
        for _ in range(10):
            simulator.step(random_policy(simulator.observations))
            for slot in range(16):
                lines = simulator.screen_text(slot).splitlines()
                assert lines[25].startswith("Dlvl:")
                assert len(lines) <= rows
                assert max(map(len, lines[:25] + lines[26:])) <= columns

import numpy as np
import pytest

from arenalab._errors import InputError
from arenalab.nethack_patch.toolchain import find_compiler, run_tool
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.nethack.wire import Fact, holds
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import Rollout

_ARMS_LENGTH = {"room_width": 2, "room_height": 2}


def test_the_screen_shows_room_status_and_pack(fight):
    lines = fight("hell hound", "katana").screen.splitlines()
    floor = ["|@...............|", *["|................|"] * 6, "|...............d|"]
    assert lines[:10] == ["-" * 18, *floor, "-" * 18]
    assert "Chaotic" in lines[10]
    assert lines[11].startswith("HP:")
    assert lines[12].endswith("a +0 katana")


def test_a_win_ends_the_fight_with_its_reward_and_details(fight):
    game = fight("brown mold", "katana", "mace", level=30, rewards={"win": 3}, **_ARMS_LENGTH)
    assert game.do("equip uncursed +0 katana").rewards[0] == pytest.approx(-0.01)
    while game.running:
        step = game.do("attack")
    assert (step.rewards[0], step.terminated[0]) == (3, True)
    assert (game.ending.opponent, game.ending.outcome) == ("brown mold", "win")
    details = game.ending.details
    assert (details["weapon"], details["killer"]) == ("katana", None)
    assert sorted(details["carried"]) == ["katana", "mace"]


def test_a_kill_with_the_last_allowed_action_is_a_win(fight):
    game = fight("newt", "wand of death", max_actions=1, room_width=9, room_height=9)
    step = game.do("zap uncursed wand of death")
    assert (step.terminated[0], step.truncated[0], game.ending.outcome) == (True, False, "win")


def test_a_death_names_its_cause_in_the_games_words(fight):
    game = fight("minotaur", level=1)
    while game.running:
        step = game.do("wait")
    assert (step.rewards[0], game.ending.outcome) == (-1, "death")
    assert game.ending.details["killer"] == "killed by a minotaur"
    assert game.ending.details["weapon"] == "bare hands"
    assert "health" not in game.features


def test_the_hero_neither_starves_nor_is_burdened(fight):
    heavy = ["plate mail", "splint mail", "banded mail", "crystal plate mail"]
    game = fight("brown mold", *heavy, level=1, max_actions=2000)
    while game.running:
        step = game.do("wait")
    assert (step.truncated[0], game.ending.outcome) == (True, "timeout")
    assert game.ending.details["turns"] == 2000
    assert game.screen.splitlines()[11].split()[-1] == "T:2001"


def test_a_monster_that_leaves_the_level_is_not_a_win(scenario):
    with scenario(monsters=["captain", "Nazgul"]).open(256) as simulator:
        simulator.reset(range(256), range(256))
        policy, escapes = simulator.scripted_policy("expert"), 0
        while simulator.observations.running.any():
            step = simulator.step(policy(simulator.observations))
            for slot in np.flatnonzero(step.terminated):
                slain = any(w in simulator.render(slot) for w in ("You kill", "You destroy"))
                if simulator.ending(slot).outcome == "escaped":
                    assert not slain
                    assert step.rewards[slot] == pytest.approx(-0.01)
                    escapes += 1
    assert escapes


def test_the_hero_keeps_the_barbarians_starting_skills(fight):
    game = fight("newt", "tsurugi", "axe", "katana")
    assert sorted(game.view["pack"]["skilled"][:3]) == [0, 1, 1]


@pytest.mark.parametrize("summoning", [False, True])
def test_more_monsters_come_only_with_summoning(scenario, summoning):
    with scenario(monsters=["nalfeshnee"], summoning=summoning).open(32) as simulator:
        rollout, crowded = Rollout(simulator, range(1000)), False
        for _ in range(80):
            rollout.step(random_policy(rollout.observations))
            crowded |= holds(simulator.views, Fact.OTHER_MONSTERS).any()
    assert crowded == summoning


@pytest.mark.parametrize("policy", ["random", "baseline", "expert"])
def test_a_seed_gives_the_same_fight_at_any_batch_size_and_in_any_order(play, policy):
    scenario, seeds = PAPER_SCENARIOS["items"], range(24)
    alone = play(scenario, policy, seeds, size=1, hashed=True)
    assert len({result.digest for result in alone.values()}) == len(seeds)
    assert play(scenario, policy, seeds[::-1], size=7, hashed=True) == alone
    assert play(scenario, policy, seeds, size=64, hashed=True) == alone


_OTHER_CLOCK = """
#include <time.h>
time_t time(time_t *now) { return now ? *now = WHEN : WHEN; }
"""


@pytest.mark.parametrize(
    ("moment", "zone"),
    [(1402617600, "UTC"), (1403870400, "Pacific/Kiritimati")],
    ids=["midnight of Friday 13th at full moon", "new moon"],
)
def test_a_seed_gives_the_same_fight_at_any_date_and_with_any_options(
    play, tmp_path, monkeypatch, moment, zone
):
    usual = play(PAPER_SCENARIOS["items"], "baseline", range(48), hashed=True)
    (tmp_path / "clock.c").write_text(_OTHER_CLOCK)
    shim = tmp_path / "clock.so"
    run_tool([*find_compiler(), "-shared", f"-DWHEN={moment}", "clock.c", "-o", shim], tmp_path)
    monkeypatch.setenv("LD_PRELOAD", str(shim))
    monkeypatch.setenv("TZ", zone)
    monkeypatch.setenv("NETHACKOPTIONS", "number_pad:1,autopickup,role:wizard")
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    assert play(PAPER_SCENARIOS["items"], "baseline", range(48), hashed=True) == usual
    assert not list(folder.iterdir())


def test_rendering_does_not_change_a_fight(play):
    with PAPER_SCENARIOS["items"].open(2) as simulator:

        def watched(observations):
            for slot in range(2):
                simulator.render(slot)
            return random_policy(observations)

        seen = play(simulator, watched, range(12), hashed=True)
        assert seen == play(simulator, "random", range(12), hashed=True)


def test_a_copy_goes_on_alike_in_another_worker():
    scenario = PAPER_SCENARIOS["items"]
    with scenario.open(12) as first, scenario.open(12) as second:
        first.reset(range(12), range(12))
        for _ in range(12):
            first.step(random_policy(first.observations))
        running = np.flatnonzero(first.observations.running)
        assert len(running) > 6
        for slot in running:
            second.restore(slot, first.snapshot(slot))
        policies = [simulator.scripted_policy("expert") for simulator in (first, second)]
        while first.observations.running.any():
            assert all(first.render(slot) == second.render(slot) for slot in running)
            first.step(policies[0](first.observations))
            second.step(policies[1](second.observations))
        assert all(first.ending(slot) == second.ending(slot) for slot in running)


def test_a_damaged_copy_is_refused_and_the_fight_goes_on(fight):
    game = fight("newt")
    game.do("wait")
    copy, before = game.simulator.snapshot(0), game.screen
    for damaged in (copy[:-3], copy[:-16], copy[:-8] + b"\xff" * 8):
        with pytest.raises(InputError, match="damaged"):
            game.simulator.restore(0, damaged)
    assert game.screen == before


def test_an_unknown_policy_is_refused(fight):
    with pytest.raises(InputError, match='Did you mean "expert"'):
        fight("newt").simulator.scripted_policy("expret")

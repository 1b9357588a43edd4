"""The rules of combat that belong to no one card."""

from collections import Counter

import pytest

from arenalab.sims.battlegrounds.cards.traits import Tribe
from tests.sims.battlegrounds.cards.minions.rulings import random_summons
from tests.sims.battlegrounds.engine.sparring import DUMMY, SEEDS, WALL, battle, fight, first_attack


def our_attackers(steps):
    return [step.attacker.split()[0] for step in steps if step.side == "ours"]


def test_the_longer_board_attacks_first_and_a_coin_decides_between_equals():
    assert {first_attack(["Rat", "Imp"], ["Rat"], seed).side for seed in SEEDS} == {"ours"}
    assert {first_attack(["Rat"], ["Rat", "Imp"], seed).side for seed in SEEDS} == {"theirs"}
    assert {first_attack(["Rat"], ["Rat"], seed).side for seed in SEEDS} == {"ours", "theirs"}


def test_minions_attack_from_left_to_right_and_those_without_attack_are_passed_over():
    steps = battle(["Rat 1/9", "Microbot 0/9", "Imp 1/9"], ["Plant 0/4"])
    assert our_attackers(steps) == ["Rat", "Imp", "Rat", "Imp"]


def test_tokens_summoned_behind_the_next_attacker_wait_for_their_turn():
    ours = ["Harvest Golem 2/2 taunt", "Rat 1/99", "Imp 1/99", "Microbot 1/99"]
    steps = battle(ours, ["Plant 1/99", "Plant 0/99 taunt"])
    assert steps[4].summons == ["Damaged Golem 2/1"]
    assert our_attackers(steps)[:4] == ["Harvest", "Rat", "Imp", "Microbot"]


def test_the_token_of_an_attacker_that_dies_attacks_next():
    assert our_attackers(battle(["Harvest Golem", "Rat 1/999 taunt"]))[:3] == [
        "Harvest",
        "Damaged",
        "Rat",
    ]


def test_targets_are_equally_likely_and_taunts_come_first():
    theirs = ["Imp 0/9", "Rat 0/9", "Microbot 0/9"]
    targets = Counter(first_attack(["Plant 9/9"], theirs, seed).target for seed in range(600))
    assert targets == pytest.approx(dict.fromkeys(theirs, 200), abs=35)
    targets = {
        first_attack(["Plant 9/9"], [*theirs, "Rat 0/1 taunt"], seed).target for seed in SEEDS
    }
    assert targets == {"Rat 0/1 taunt"}


def test_a_divine_shield_stops_one_hit_poison_included_but_not_a_hit_of_nothing():
    assert fight(["Rat 1/1 divine shield"], ["Deadly Spore"]).win == 1
    assert battle(["Rat 1/1 divine shield"], ["Imp 0/2"])[2].attacker == "Rat 1/1 divine shield"


def test_poison_kills_whatever_it_damages():
    assert fight(["Deadly Spore"], [WALL]).tie == 1


def test_reborn_brings_back_the_printed_minion_once_with_one_health():
    steps = battle(["golden Acolyte of C'Thun 9/9"])
    assert [step.summons for step in steps[1:]] == [["Acolyte of C'Thun 4/1 taunt"], []]


def test_a_deathrattle_comes_before_reborn_and_may_leave_it_no_room():
    assert first_attack(["Harvest Golem reborn"]).summons == [
        "Damaged Golem 2/1",
        "Harvest Golem 2/1",
    ]
    assert first_attack(["Rat Pack 7/1 reborn"]).summons == ["Rat 1/1"] * 7


def test_windfury_ends_when_the_attacker_dies():
    assert [step.side for step in battle(["Rat windfury", "Imp"])[1:]] == ["ours", "theirs"]


def test_a_cleaver_takes_damage_only_from_its_target_and_cleaves_only_when_it_attacks():
    attack = first_attack(
        ["Cave Hydra 2/9", DUMMY, DUMMY, DUMMY], ["Imp 5/9", "Rat 1/9 taunt", "Imp 5/9"]
    )
    assert attack.hits_on("Cave Hydra") == [1]
    assert first_attack(["Cave Hydra"], ["Rat 1/9", "Imp 1/9"]).hits_on("Imp") == []


def test_minions_that_die_together_leave_their_tokens_in_their_own_order():
    theirs = ["Harvest Golem 0/1", "Imprisoner 0/1", "Kindly Grandmother 0/1"]
    steps = battle(["Cave Hydra"], theirs)
    assert dict(zip(steps[1].places, steps[1].summons, strict=True)) == {
        0: "Damaged Golem 2/1",
        1: "Imp 1/1",
        2: "Big Bad Wolf 3/2",
    }


def test_a_baron_that_dies_with_a_minion_does_not_repeat_its_deathrattle():
    assert len(first_attack(["Cave Hydra"], ["Imprisoner 0/1", "Baron Rivendare 0/1"]).summons) == 1


def test_a_second_bomb_passes_over_a_minion_that_the_first_has_killed():
    assert fight(["golden Kaboom Bot 1/1"], ["Imp 1/4", "Imp 1/4"]).tie == 1


def test_losing_a_health_aura_neither_heals_nor_kills():
    steps = battle(["Sky Pirate 2/4", "Southsea Captain 3/3 taunt"], ["Plant 3/99"])
    assert steps[2].deaths == ["Southsea Captain"]
    assert steps[3].attacker == "Sky Pirate 1/1"


def test_murk_eye_keeps_its_buffs_as_murlocs_die():
    assert battle(["Murloc Scout", "Old Murk-Eye 10/9"])[2].target == "Old Murk-Eye 9/9"


def test_boards_that_cannot_attack_tie_and_an_empty_board_loses():
    assert fight([DUMMY], [DUMMY]).tie == fight([], []).tie == fight([], [DUMMY]).loss == 1


def test_random_summons_come_only_from_the_lobbys_tribes():
    summoned = random_summons(["Ghastcoiler"], 2, tribes=["beast", "mech"])
    assert {card.tribes for card in summoned} == {Tribe(0), Tribe.BEAST, Tribe.MECH}

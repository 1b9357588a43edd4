"""The rules of Season 14's combat that no one card states."""

import pytest

import arenalab
from tests.sims.battlegrounds.cards.patch_37_0_0.scenes import (
    HAND_WATCHERS,
    WALL,
    Scene,
    cards_gained,
    times,
)
from tests.sims.battlegrounds.engine.random_fights import fight_at_random

DEATHS, ATTACKS = ("death",), ("attack",)


def odds(board, against, opponent=(), **fight):
    sides = {
        "player": {"tier": 6, "board": board},
        "opponent": {"tier": 1, "board": against} | dict(opponent),
    }
    return arenalab.odds({"patch": "37.0.0", **sides, **fight}, battles=200)


def test_venomous_is_spent_by_its_first_wound_and_not_by_a_shield():
    scene = Scene("Plain 1/9 venomous", "", attacks=3, against="Enemy 0/9; Enemy 0/9", show=DEATHS)
    scene.check("Enemy dies")
    scene._replace(against="Enemy 0/9 divine shield", attacks=2).check("Enemy dies")


def test_venomous_cleave_kills_all_that_it_hits():
    against = "Enemy 0/9; Enemy 0/9 taunt; Enemy 0/9"
    scene = Scene("Blade Collector venomous", "", against=against, show=DEATHS)
    scene.check(times(3, "Enemy dies"))


def test_stealth_hides_a_minion_until_it_attacks_and_never_stalls_a_combat():
    assert odds(["Tyrael 1/1 stealth"], ["Tyrael 1/1 stealth"]).tie == 1
    assert odds(["Tyrael 0/1 stealth"], ["Tyrael 1/1"]).loss == 1
    assert odds(["Tyrael 1/1 stealth", "Tyrael 0/1"], ["Tyrael 0/1", "Tyrael 0/1"]).win == 1
    scene = Scene("Plain 1/99; Mech 0/1 stealth", "", attacks=6, against="Enemy 1/99", show=DEATHS)
    scene.check("")


def test_the_minions_are_counted_for_the_first_attack_after_start_of_combat():
    # Only if the Underdog attacks first does it gain the attack to trade with the enemy.
    side = {
        "tier": 1,
        "board": [{"name": "Heroic Underdog", "attack": 1, "health": 1, "keywords": ["taunt"]}],
    }
    fight = {"patch": "37.0.0", "player": side, "opponent": {"tier": 1, "board": ["Tyrael 9/9"]}}
    assert 0 < arenalab.odds(fight, battles=200).loss < 1
    side["hand"] = ["Flighty Scout 0/1"]
    assert arenalab.odds(fight, battles=200).win == 1


def test_a_token_attacks_next_only_if_the_turn_has_not_passed_its_place():
    scene = Scene("Sewer Rat 1/1; Mech 1/99", "", attacks=3, against="Enemy 1/999", show=ATTACKS)
    scene.check("Sewer Rat attacks, Enemy attacks, Half-Shell attacks")
    passed = Scene(
        "Cord Puller 1/2 taunt; Mech 1/99; Beast 1/99",
        "",
        attacks=5,
        against="Enemy 1/999",
        show=ATTACKS,
    )
    passed.check("Cord Puller attacks, Enemy attacks, Mech attacks, Enemy attacks, Beast attacks")


def test_a_token_does_not_avenge_the_death_that_summoned_it():
    board = "Bristlebach 1/1 reborn; Fodder; Fodder"
    scene = Scene(board, "", attacks=2, against="Enemy 9/999")
    scene.check("+Bristlebach */1")


def test_each_deathrattle_of_a_minion_is_counted():
    board = "Waveling with Fresh Perspective; Falling Sky Golem 1/1"
    Scene(board, "").check("Falling Sky Golem 5/3 shield, Falling Sky Golem 9/5 shield")


def test_minions_of_two_tribes_cover_as_many_tribes_as_they_can():
    board = "Treasure Parrot 1/1; Beast; Timecap'n Hooktail 1/1; Plain"
    Scene(board, "", attacks=0).check(times(3, "* 2/2"), power="Wax Warband")


def test_the_hand_holds_ten_cards():
    scene = Scene(f"Roadboar; {HAND_WATCHERS}", "", attacks=5, against=WALL)
    scene.check(cards_gained(1), hand="Plain;" * 9)


def test_a_copy_does_not_take_its_bonuses_twice():
    scene = Scene("Beetle 9/9", "", attacks=0, side={"counters": {"beetle_attack": 5}})
    scene.check("+Beetle 9/9", trinkets=["Karazhan Chess Set", "Feral Talisman (Lesser)"])


def test_a_stat_that_is_left_out_has_its_bonuses():
    counters = {"eternal_knights_dead": 2, "undead_attack": 3}
    scene = Scene("Eternal Knight", "", attacks=0, side={"counters": counters})
    scene.check("+Eternal Knight 17/7", trinkets=["Karazhan Chess Set", "Feral Talisman (Lesser)"])


@pytest.mark.parametrize(
    ("fight", "damage"),
    [
        ({}, 24),
        ({"turn": 3}, 5),
        ({"turn": 4}, 10),
        ({"turn": 8, "players_left": 5}, 15),
        ({"turn": 8, "players_left": 4}, 24),
    ],
)
def test_damage_is_capped_by_the_turn_until_four_players_are_left(fight, damage):
    assert odds(["Tyrael"] * 3, [], **fight).damage_dealt == damage


@pytest.mark.parametrize(("armour", "lethal"), [(2, 1), (3, 0)])
def test_armour_counts_toward_what_is_lethal(armour, lethal):
    assert odds(["Tyrael"], [], {"health": 10, "armour": armour}).lethal_win == lethal


@pytest.mark.parametrize(("turn", "damage"), [(6, 0), (7, 7)])
def test_a_power_that_unlocks_on_turn_7_waits_for_it(turn, damage):
    result = odds(["Tyrael"], ["Tyrael"], {"hero": "Drek'Thar"}, turn=turn)
    assert result.damage_taken == damage


def test_an_ability_that_finds_no_room_is_counted():
    side = {"tier": 6, "secrets": ["Boon of Beetles"] * 9}
    fight = {
        "patch": "37.0.0",
        "player": side | {"board": ["Tyrael"] * 7},
        "opponent": {"tier": 1, "board": []},
    }
    assert arenalab.odds(fight, battles=10).overflowed == 10


def test_random_fights_end_and_come_out_the_same_twice(sized):
    fights = sized(60, 3000)
    assert fight_at_random(fights) == fight_at_random(fights)

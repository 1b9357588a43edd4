"""Tier 2. Each expected value is read off the card's text."""

from tests.sims.battlegrounds.cards.minions.rulings import (
    BEAST,
    DEMON,
    DRAGON,
    ELEMENTAL,
    MECH,
    MURLOC,
    NEUTRAL,
    PIRATE,
    SAME,
    gains,
    playing,
    seated,
)
from tests.sims.battlegrounds.engine.seating import stats
from tests.sims.battlegrounds.engine.sparring import DUMMY, SEEDS, WALL, battle, first_attack


def test_freedealing_gambler_sells_for_three(this, rank):
    seat = seated(this, gold=0)
    seat.sell()
    assert seat.c.gold == 3 * rank


def test_glyph_guardian_multiplies_its_attack_before_it_strikes(this, rank):
    assert first_attack([f"{this} 5/4", BEAST]).hits_on("Plant") == [5 * (rank + 1)]


def test_harvest_golem_leaves_a_damaged_golem(this, rank):
    assert first_attack([this]).summons == [f"Damaged Golem {2 * rank}/{rank}"]


def test_imprisoner_leaves_an_imp(this, rank):
    assert first_attack([this]).summons == [f"Imp {rank}/{rank}"]


def test_kaboom_bot_deals_four_to_an_enemy(this, rank):
    assert first_attack([f"{this} 1/1"]).hits_on("Plant") == [1] + [4] * rank


def test_kindly_grandmother_leaves_a_wolf(this, rank):
    assert first_attack([this]).summons == [f"Big Bad Wolf {3 * rank}/{2 * rank}"]


def test_menagerie_mug_buffs_three_minions_of_different_types(this, rank):
    assert gains(playing(this, BEAST, DEMON, MECH, MURLOC)).count((rank, rank)) == 3
    assert gains(playing(this, BEAST, "Rat", NEUTRAL)).count((rank, rank)) == 1


def test_metaltooth_leaper_gives_other_mechs_attack(this, rank):
    assert gains(playing(this, MECH, BEAST)) == [(2 * rank, 0), SAME, SAME]


def test_molten_rock_gains_health_after_an_elemental_is_played(this, rank):
    assert gains(playing(ELEMENTAL, this))[0] == (0, rank)
    assert gains(playing(BEAST, this))[0] == gains(playing(this))[0] == SAME


def test_murloc_warleader_lends_other_murlocs_attack_while_it_lives(this, rank):
    assert gains(seated(this, MURLOC, BEAST)) == [SAME, (2 * rank, 0), SAME]
    assert battle([this, MURLOC])[2].target == "Murloc Scout 1/1"


def test_nathrezim_overseer_buffs_a_demon(this, rank):
    assert gains(playing(this, DEMON, target=0)) == [(2 * rank, 2 * rank), SAME]
    assert gains(playing(this, BEAST)) == [SAME, SAME]


def test_old_murk_eye_has_attack_for_each_other_murloc_on_either_side(this, rank):
    assert gains(seated(this, MURLOC, BEAST))[0] == (rank, 0)
    attacker = first_attack([this, MURLOC], [MURLOC]).attacker
    assert attacker == f"Old Murk-Eye {2 * rank + 2 * rank}/{4 * rank}"


def test_pack_leader_gives_summoned_beasts_attack(this, rank):
    assert gains(playing("Alleycat", this)) == [SAME, (2 * rank, 0), (2 * rank, 0)]
    assert first_attack(["Kindly Grandmother", this]).buffs == [f"Big Bad Wolf {3 + 2 * rank}/2"]
    assert first_attack(["Imprisoner", this]).buffs == []


def test_party_elemental_buffs_another_elemental_after_one_is_played(this, rank):
    assert gains(playing(ELEMENTAL, this, BEAST)) == [SAME, SAME, (rank, rank)]


def test_rabid_saurolisk_grows_after_a_deathrattle_minion_is_played(this, rank):
    assert gains(playing("Harvest Golem", this))[0] == (rank, 2 * rank)
    assert gains(playing(BEAST, this))[0] == SAME


def test_selfless_hero_gives_divine_shield_to_those_without(this, rank):
    for seed in SEEDS:
        shielded = first_attack([this, BEAST, DEMON, "Microbot divine shield"], seed=seed).buffs
        assert len(set(shielded)) == rank
        assert set(shielded) <= {"Tabbycat 1/1 divine shield", "Imp 1/1 divine shield"}


def test_southsea_captain_lends_other_pirates_stats_while_it_lives(this, rank):
    assert gains(seated(this, PIRATE, BEAST)) == [SAME, (rank, rank), SAME]
    assert battle([this, PIRATE])[2].target == "Sky Pirate 1/1"


def test_spawn_of_nzoth_buffs_its_side(this, rank):
    size = f"{1 + rank}/{1 + rank}"
    assert first_attack([this, BEAST, DEMON]).buffs == [f"Tabbycat {size}", f"Imp {size}"]


def test_steward_of_time_buffs_the_tavern_when_sold(this, rank):
    seat = seated(this, tavern=[BEAST, DEMON])
    seat.sell()
    assert stats(seat.tavern) == [(1 + 2 * rank, 1 + rank)] * 2


def test_tormented_ritualist_buffs_its_neighbours_when_attacked(this, rank):
    buffs = first_attack(["Imp 0/1", f"{this} 0/3", "Rat 0/1", "Microbot 0/1"]).buffs
    assert buffs == [f"Imp {rank}/{1 + rank}", f"Rat {rank}/{1 + rank}"]
    assert first_attack([this, BEAST]).buffs == []


def test_unstable_ghoul_deals_one_to_all_minions(this, rank):
    attack = first_attack([f"{this} 5/3", "Rat 1/9"])
    assert (attack.hits_on("Rat"), attack.hits_on("Plant")) == ([1] * rank, [5] + [1] * rank)


def test_waxrider_togwaggle_grows_when_a_friendly_dragon_kills(this, rank):
    grown = [f"Waxrider Togwaggle {1 + 2 * rank}/{3 + 2 * rank}"]
    assert first_attack([DRAGON, f"{this} 1/3"], [BEAST]).buffs == grown
    assert first_attack([DEMON, this], [BEAST]).buffs == first_attack([DRAGON, this]).buffs == []


def test_yo_ho_ogre_strikes_back_if_it_survives(this):
    _, attacked, answer, own_turn, *_ = battle(
        ["Rat 1/9", f"{this} 2/6"], ["Plant 1/99", DUMMY, DUMMY]
    )
    assert (attacked.side, answer.attacker) == ("theirs", "Yo-Ho-Ogre 2/5 taunt")
    assert own_turn.attacker == "Rat 1/9"
    assert battle([BEAST, this], [WALL, DUMMY, DUMMY])[2].attacker == "Tabbycat 1/1"

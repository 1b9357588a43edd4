"""Tier 4. Each expected value is read off the card's text."""

from arenalab.sims.battlegrounds.cards.traits import (
    POISONOUS,
    TAUNT,
    Tribe,
)
from tests.sims.battlegrounds.cards.minions.rulings import (
    BEAST,
    DEMON,
    ELEMENTAL,
    MECH,
    MURLOC,
    NEUTRAL,
    PIRATE,
    SAME,
    card_facts,
    earned,
    ending_turn,
    gains,
    playing,
    seated,
)
from tests.sims.battlegrounds.engine.seating import next_turn, stats
from tests.sims.battlegrounds.engine.sparring import DUMMY, SEEDS, WALL, battle, first_attack


def test_bigfernal_grows_for_good_after_a_demon_is_summoned(this, rank):
    assert gains(playing(DEMON, this))[0] == (rank, rank)
    seat = seated("Imprisoner", this, against=[WALL])
    next_turn(seat)
    assert gains(seat)[1] == (rank, rank)


def test_bolvar_fireblood_gains_attack_after_a_friendly_shield_is_lost(this, rank):
    buffs = first_attack(["Rat divine shield", f"{this} 1/7"], [f"{WALL} divine shield"]).buffs
    assert buffs == [f"Bolvar, Fireblood {1 + 2 * rank}/7 divine shield"]
    assert first_attack([f"{this} 1/7"]).buffs == [f"Bolvar, Fireblood {1 + 2 * rank}/7"]


def test_cave_hydra_also_damages_its_targets_neighbours(this, rank):
    attack = first_attack([this], ["Imp 0/9", "Rat 0/9 taunt", "Microbot 0/9", DUMMY])
    assert sorted(attack.hits) == [(name, 2 * rank) for name in ("Imp", "Microbot", "Rat")]


def test_champion_of_yshaarj_grows_for_good_when_a_friendly_taunt_is_attacked(this, rank):
    seat = seated("Rat 0/1 taunt", f"{this} 0/4", against=[WALL])
    next_turn(seat)
    assert stats(seat.board) == [(0, 1), (rank, 4 + rank)]


def test_cobalt_scalebane_gives_another_minion_attack_at_the_end_of_the_turn(this, rank):
    assert gains(ending_turn(this, BEAST)) == [SAME, (3 * rank, 0)]


def test_defender_of_argus_buffs_its_neighbours_and_gives_them_taunt(this, rank):
    seat = playing(this, BEAST, DEMON, MECH, position=1)
    assert gains(seat) == [(rank, rank), SAME, (rank, rank), SAME]
    assert [minion.has(TAUNT) for minion in seat.board] == [True, False, True, False]


def test_drakonid_enforcer_grows_after_a_friendly_shield_is_lost(this, rank):
    buffs = first_attack(["Rat divine shield", f"{this} 3/6"], [f"{WALL} divine shield"]).buffs
    assert buffs == [f"Drakonid Enforcer {3 + 2 * rank}/{6 + 2 * rank}"]


def test_goldgrubber_grows_for_each_golden_minion_itself_included(this, rank):
    goldens = 2 + (rank == 2)
    seat = ending_turn(this, "golden Rat", "golden Imp", MECH)
    assert gains(seat)[0] == (2 * rank * goldens, 2 * rank * goldens)


def test_herald_of_flame_burns_the_leftmost_enemy_on_an_overkill(this, rank):
    assert first_attack([this], [DUMMY, "Rat 0/1 taunt"]).hits_on("Plant") == [3 * rank]
    assert first_attack([f"{this} 6/6"], [DUMMY, "Rat 0/6 taunt"]).hits_on("Plant") == []


def test_herald_of_flame_goes_on_while_its_flame_overkills(this, rank):
    attack = first_attack([this], ["Imp 0/1", "Microbot 0/2", DUMMY, "Rat 0/1 taunt"])
    assert attack.hits[1:] == [(name, 3 * rank) for name in ("Imp", "Microbot", "Plant")]


def test_junkbot_grows_when_a_friendly_mech_dies(this, rank):
    assert first_attack([MECH, f"{this} 1/5"]).buffs == [f"Junkbot {1 + 2 * rank}/{5 + 2 * rank}"]
    assert first_attack([BEAST, this], [MECH]).buffs == []


def test_majordomo_executus_buffs_the_leftmost_once_more_for_each_elemental_played(this, rank):
    assert gains(ending_turn(BEAST, this)) == [(rank, rank), SAME]
    seat = playing(ELEMENTAL, BEAST, this)
    seat.end_turn()
    assert gains(seat)[0] == (2 * rank, 2 * rank)


def test_mechano_egg_leaves_a_robosaur(this, rank):
    assert first_attack([this]).summons == [f"Robosaur {8 * rank}/{8 * rank}"]


def test_menagerie_jug_buffs_three_minions_of_different_types(this, rank):
    assert gains(playing(this, BEAST, DEMON, MECH, MURLOC)).count((2 * rank, 2 * rank)) == 3
    assert gains(playing(this, BEAST, "Rat", NEUTRAL)).count((2 * rank, 2 * rank)) == 1


def test_primalfin_lookout_discovers_a_murloc_beside_another(this, rank):
    seat = playing(this, MURLOC, tier=4)
    while seat.choices:
        seat.choose()
    assert [card_facts(name).tribes for name in earned(seat)] == [Tribe.MURLOC] * rank
    assert playing(this, BEAST).choices == []


def test_qiraji_harbinger_buffs_both_neighbours_of_a_dead_taunt(this, rank):
    buffs = first_attack(["Imp 0/1", "Rat taunt", "Microbot 0/1", this]).buffs
    assert buffs == [f"{name} {2 * rank}/{1 + 2 * rank}" for name in (DEMON, MECH)]
    assert first_attack([BEAST, DEMON, this]).buffs == []


def test_ring_matron_leaves_two_imps(this, rank):
    assert first_attack([this]).summons == [f"Fiery Imp {3 * rank}/{2 * rank}"] * 2


def test_ripsnarl_captain_buffs_another_pirate_as_it_attacks(this, rank):
    assert first_attack([PIRATE, this]).buffs == [f"Sky Pirate {1 + 2 * rank}/{1 + 2 * rank}"]
    assert first_attack([this, PIRATE]).buffs == first_attack([BEAST, this]).buffs == []


def test_savannah_highmane_leaves_two_hyenas(this, rank):
    assert first_attack([this]).summons == [f"Hyena {2 * rank}/{2 * rank}"] * 2


def test_security_rover_summons_a_guard_to_its_right_whenever_it_is_damaged(this, rank):
    attack = first_attack([this, BEAST], ["Plant 1/99"])
    assert (attack.summons, attack.places) == ([f"Guard Bot {2 * rank}/{3 * rank} taunt"], [1])


def test_siegebreaker_lends_other_demons_attack_while_it_lives(this, rank):
    assert gains(seated(this, DEMON, BEAST)) == [SAME, (rank, 0), SAME]
    assert battle([this, DEMON])[2].target == "Imp 1/1"


def test_toxfin_gives_a_murloc_poisonous(this):
    assert [minion.has(POISONOUS) for minion in playing(this, MURLOC, target=0).board] == [
        True,
        False,
    ]
    assert not playing(this, BEAST).board[0].has(POISONOUS)


def test_virmen_sensei_buffs_a_beast(this, rank):
    assert gains(playing(this, BEAST, target=0)) == [(2 * rank, 2 * rank), SAME]
    assert gains(playing(this, DEMON)) == [SAME, SAME]


def test_wildfire_elemental_spills_the_excess_on_one_neighbour_or_both(this, rank):
    theirs = ["Imp 0/9", "Rat 0/2 taunt", "Microbot 0/9", DUMMY]
    spills = {tuple(first_attack([f"{this} 7/4"], theirs, seed).hits[1:]) for seed in SEEDS}
    left, right = ("Imp", 5), ("Microbot", 5)
    assert spills == ({(left,), (right,)} if rank == 1 else {(left, right)})

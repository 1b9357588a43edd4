"""Tier 3. Each expected value is read off the card's text."""

from arenalab.sims.battlegrounds.cards.traits import (
    FROZEN,
    TAUNT,
    Tribe,
)
from tests.sims.battlegrounds.cards.minions.rulings import (
    BEAST,
    DEMON,
    DRAGON,
    ELEMENTAL,
    MECH,
    MURLOC,
    PIRATE,
    SAME,
    card_facts,
    earned,
    ending_turn,
    gains,
    playing,
    seated,
)
from tests.sims.battlegrounds.engine.seating import names, next_turn, stats
from tests.sims.battlegrounds.engine.sparring import SEEDS, WALL, battle, first_attack


def test_arcane_assistant_buffs_other_elementals(this, rank):
    assert gains(playing(this, ELEMENTAL, BEAST)) == [(rank, rank), SAME, SAME]


def test_arm_of_the_empire_gives_an_attacked_taunt_attack_for_good(this, rank):
    seat = seated("Rat 0/1 taunt", f"{this} 0/5", against=[WALL])
    next_turn(seat)
    assert stats(seat.board) == [(2 * rank, 1), (0, 5)]
    assert first_attack(["Rat 0/1 taunt", f"{this} 0/5"]).hits_on("Plant") == [2 * rank]


def test_barrens_blacksmith_buffs_the_others_the_first_time_that_it_survives_damage(this, rank):
    steps = battle([f"{this} 3/5 taunt", BEAST], ["Plant 1/99"])
    assert [step.buffs for step in steps[1:3]] == [[f"Tabbycat {1 + 2 * rank}/{1 + 2 * rank}"], []]
    assert first_attack([this, BEAST]).buffs == []


def test_bloodsail_cannoneer_gives_other_pirates_attack(this, rank):
    assert gains(playing(this, PIRATE, BEAST)) == [(3 * rank, 0), SAME, SAME]


def test_coldlight_seer_gives_other_murlocs_health(this, rank):
    assert gains(playing(this, MURLOC, BEAST)) == [(0, 2 * rank), SAME, SAME]


def test_crackling_cyclone_attacks_twice_or_four_times(this, rank):
    sides = [step.side for step in battle([f"{this} 4/99", BEAST], ["Plant 1/999"])[1:]]
    assert sides.index("theirs") == 2 * rank


def test_crystalweaver_buffs_demons(this, rank):
    assert gains(playing(this, DEMON, BEAST)) == [(rank, rank), SAME, SAME]


def test_deflect_o_bot_gains_attack_and_a_shield_for_each_mech_summoned_in_combat(this, rank):
    bot = {"name": "Deflect-o-Bot", "golden": rank == 2, "attack": 3, "health": 2, "keywords": []}
    buffs = first_attack(["Replicating Menace", bot]).buffs
    assert buffs == [f"Deflect-o-Bot {3 + mechs * rank}/2 divine shield" for mechs in (1, 2, 3)]
    assert gains(playing(MECH, this))[0] == SAME


def test_felfin_navigator_buffs_other_murlocs(this, rank):
    assert gains(playing(this, MURLOC, BEAST)) == [(rank, rank), SAME, SAME]


def test_hangry_dragon_grows_only_after_a_win(this, rank):
    winner, loser = seated(this), seated(this, against=[WALL])
    next_turn(winner)
    next_turn(loser)
    assert (gains(winner), gains(loser)) == ([(2 * rank, 2 * rank)], [SAME])


def test_houndmaster_buffs_a_beast_and_gives_it_taunt(this, rank):
    seat = playing(this, BEAST, target=0)
    assert (gains(seat)[0], seat.board[0].has(TAUNT)) == ((2 * rank, 2 * rank), True)
    assert gains(playing(this, DEMON)) == [SAME, SAME]


def test_imp_gang_boss_summons_an_imp_to_its_right_whenever_it_is_damaged(this, rank):
    attack = first_attack([this, BEAST], ["Plant 1/99"])
    assert (attack.summons, attack.places) == ([f"Imp {rank}/{rank}"], [1])
    assert first_attack([this]).summons == [f"Imp {rank}/{rank}"]
    assert first_attack([f"{this} divine shield"]).summons == []


def test_infested_wolf_leaves_two_spiders(this, rank):
    assert first_attack([this]).summons == [f"Spider {rank}/{rank}"] * 2


def test_iron_sensei_buffs_another_mech_at_the_end_of_the_turn(this, rank):
    assert gains(ending_turn(this, MECH, BEAST)) == [SAME, (2 * rank, 2 * rank), SAME]


def test_khadgar_multiplies_what_cards_summon_and_not_what_is_played(this, rank):
    assert first_attack(["Harvest Golem", this]).summons == ["Damaged Golem 2/1"] * (rank + 1)
    assert names(playing(BEAST, this).board) == ["Khadgar", BEAST]


def test_khadgar_copies_a_token_after_its_summon_buffs_and_the_copy_is_buffed_again(this, rank):
    cats = playing("Alleycat", this, "Mama Bear")
    stats = [(cat.attack, cat.health) for cat in cats.board + cats.hand if "Tabby" in cat.name]
    # Three Tabbycats make a golden 2/2, which keeps their buffs of 4, 8 and 8.
    assert sorted(stats) == ([(5, 5), (9, 9)] if rank == 1 else [(22, 22)])


def test_khadgar_multiplies_reborn(this, rank):
    assert first_attack(["Rat 5/5 reborn", this]).summons == ["Rat 1/1"] * (rank + 1)


def test_khadgar_and_baron_multiply_scallywags_pirates_and_each_attacks(this, rank):
    steps = battle(["Scallywag", this, "Baron Rivendare"])[2:]
    before_theirs = steps[: [step.side for step in steps].index("theirs")]
    assert [step.attacker for step in before_theirs] == ["Sky Pirate 1/1"] * 2 * (rank + 1)


def test_monstrous_macaw_triggers_a_friends_deathrattle_even_as_it_dies(this, rank):
    attack = first_attack([this, BEAST, "Harvest Golem"])
    assert (attack.summons, attack.places) == (["Damaged Golem 2/1"] * rank, [3] * rank)


def test_monstrous_macaw_triggers_a_deathrattle_that_was_gained(this, rank):
    assert first_attack([this, "Amalgadon plants"]).summons == ["Plant 1/1"] * 2 * rank


def test_rat_pack_leaves_as_many_rats_as_it_had_attack(this, rank):
    assert first_attack([f"{this} 5/2"]).summons == [f"Rat {rank}/{rank}"] * 5
    assert len(first_attack([f"{this} 50/2", BEAST]).summons) == 6


def test_replicating_menace_leaves_three_microbots(this, rank):
    assert first_attack([this]).summons == [f"Microbot {rank}/{rank}"] * 3


def test_salty_looter_grows_when_a_pirate_is_played(this, rank):
    assert gains(playing(PIRATE, this))[0] == (rank, rank)
    assert gains(playing(BEAST, this))[0] == gains(playing(this))[0] == SAME


def test_screwjank_clunker_buffs_a_mech(this, rank):
    assert gains(playing(this, MECH, target=0)) == [(2 * rank, 2 * rank), SAME]
    assert gains(playing(this, BEAST)) == [SAME, SAME]


def test_soul_devourer_eats_a_demon_for_its_stats_and_gold(this, rank):
    seat = playing(this, "Imp 4/5", target=0, gold=0)
    assert (gains(seat), seat.c.gold) == ([(4 * rank, 5 * rank)], 3 * rank)
    assert playing(this, BEAST, gold=0).c.gold == 0


def test_soul_juggler_deals_three_after_a_friendly_demon_dies(this, rank):
    assert first_attack([DEMON, this]).hits_on("Plant") == [1] + [3] * rank
    assert first_attack([BEAST, this]).hits_on("Plant") == [1]


def test_southsea_strongarm_buffs_a_pirate_for_each_pirate_bought(this, rank):
    seat = seated(PIRATE, hand=[this], tavern=["Scallywag", "Deck Swabbie", BEAST])
    for _ in range(3):
        seat.buy()
    seat.play(0, target=0)
    assert gains(seat)[0] == (2 * rank, 2 * rank)


def test_stasis_elemental_adds_another_frozen_elemental_to_the_tavern(this, rank):
    for seed in SEEDS:
        old, *added = playing(this, tavern=[BEAST], tier=3, seed=seed).tavern
        assert [offer.has(FROZEN) for offer in (old, *added)] == [False] + [True] * rank
        assert {card_facts(offer.name).tribes for offer in added} == {Tribe.ELEMENTAL}
        assert "Stasis Elemental" not in names(added)


def test_twilight_emissary_buffs_a_dragon(this, rank):
    assert gains(playing(this, DRAGON, target=0)) == [(2 * rank, 2 * rank), SAME]
    assert gains(playing(this, BEAST)) == [SAME, SAME]


def test_warden_of_old_leaves_a_coin(this, rank):
    seat = seated(this, against=[WALL])
    next_turn(seat)
    assert earned(seat) == ["Gold Coin"] * rank

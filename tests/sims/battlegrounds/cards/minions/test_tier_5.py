"""Tier 5. Each expected value is read off the card's text."""

from arenalab.sims.battlegrounds.cards.traits import (
    LEGENDARY,
    Tribe,
)
from arenalab.sims.battlegrounds.engine.lobby import in_tavern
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
    card_facts,
    earned,
    ending_turn,
    gains,
    playing,
    random_summons,
    seated,
)
from tests.sims.battlegrounds.engine.seating import bonus, names, next_turn, stats
from tests.sims.battlegrounds.engine.sparring import DUMMY, SEEDS, WALL, battle, first_attack


def test_annihilan_battlemaster_gains_the_health_that_its_hero_has_lost(this, rank):
    seat = seated(hand=[this])
    seat.c.health = 27
    seat.play()
    assert gains(seat) == [(0, 13 * rank)]


def test_baron_rivendare_repeats_friendly_deathrattles_and_does_not_stack(this, rank):
    golems = ["Damaged Golem 2/1"] * (rank + 1)
    assert first_attack(["Harvest Golem", this, "Baron Rivendare"]).summons == golems
    assert len(first_attack(["Rat 9/9", this], ["Harvest Golem"]).summons) == 1


def test_brann_bronzebeard_repeats_battlecries(this, rank):
    assert gains(playing("Rockpool Hunter", MURLOC, this, target=0))[0] == (rank + 1, rank + 1)


def test_capn_hoggarr_pays_for_each_pirate_bought(this, rank):
    seat = seated(this, tavern=[PIRATE, BEAST])
    seat.buy()
    seat.buy()
    assert seat.c.gold == 10 - 6 + rank


def test_faceless_taverngoer_becomes_a_plain_or_golden_copy_of_an_offer(this, rank):
    seat = playing(this, tavern=["Junkbot 9/9"], target=in_tavern(0))
    assert (names(seat.board), stats(seat.board)) == (["Junkbot"], [(rank, 5 * rank)])
    assert (seat.board[0].golden, names(seat.tavern)) == (rank == 2, ["Junkbot"])


def test_ironhide_direhorn_summons_a_runt_on_an_overkill_in_its_own_attack(this, rank):
    attack = first_attack([this, BEAST], [DEMON])
    assert (attack.summons, attack.places) == ([f"Ironhide Runt {5 * rank}/{5 * rank}"], [1])
    assert first_attack([this], [DEMON, DUMMY]).summons == []


def test_king_bagurgle_buffs_other_murlocs_when_played_and_when_it_dies(this, rank):
    assert gains(playing(this, MURLOC, BEAST)) == [(2 * rank, 2 * rank), SAME, SAME]
    assert first_attack([this, MURLOC, BEAST]).buffs == [f"{MURLOC} {1 + 2 * rank}/{1 + 2 * rank}"]


def test_lightfang_enforcer_buffs_one_minion_of_each_type(this, rank):
    *others, cat, rat = gains(ending_turn(this, DEMON, MECH, BEAST, "Rat"))
    buffed = (2 * rank, 2 * rank)
    assert (others, {cat, rat}) == ([SAME, buffed, buffed], {SAME, buffed})


def test_malganis_lends_other_demons_stats_and_makes_its_hero_immune(this, rank):
    seat = playing("Vulgar Homunculus", this, BEAST)
    assert (gains(seat), seat.c.health) == ([SAME, SAME, (2 * rank, 2 * rank)], 40)
    assert battle([this, DEMON])[2].target == "Imp 1/1"


def test_mama_bear_buffs_summoned_beasts(this, rank):
    assert gains(playing(BEAST, this)) == [SAME, (4 * rank, 4 * rank)]
    assert gains(playing(this)) == [SAME]
    buffs = first_attack(["Kindly Grandmother", this]).buffs
    assert buffs == [f"Big Bad Wolf {3 + 4 * rank}/{2 + 4 * rank}"]


def test_murozond_takes_a_copy_from_the_last_opponent(this, rank):
    seat = seated(hand=[this], against=["Junkbot 9/9"])
    next_turn(seat)
    seat.play()
    assert (earned(seat), stats(seat.hand)[-1]) == (["Junkbot"], (rank, 5 * rank))


def test_mythrax_the_unraveler_grows_for_each_minion_type(this, rank):
    assert gains(ending_turn(this, BEAST, "Rat", DEMON, MECH, NEUTRAL))[0] == (3 * rank, 6 * rank)


def test_nat_pagle_extreme_angler_catches_a_minion_when_it_attacks_and_kills(this, rank):
    attacker, defender = seated(this, against=["Rat 0/1"]), seated(this, against=[BEAST, WALL])
    next_turn(attacker)
    next_turn(defender)
    assert [card_facts(name).in_pool for name in earned(attacker)] == [True] * rank
    assert earned(defender) == []


def test_nomi_kitchen_nightmare_buffs_the_taverns_elementals_for_good(this, rank):
    seat = playing(ELEMENTAL, this, tavern=["Sellemental", BEAST])
    assert stats(seat.tavern) == [(2 + rank, 2 + rank), (1, 1)]
    seat.sell()
    later = set()
    for _ in range(10):
        seat.refresh()
        later |= {
            (card_facts(o.name).tribes == Tribe.ELEMENTAL, bonus(seat, o)) for o in seat.tavern
        }
    assert later == {(True, (rank, rank)), (False, SAME)}


def test_razorgore_the_untamed_grows_for_each_dragon_itself_included(this, rank):
    assert gains(ending_turn(this, DRAGON, BEAST))[0] == (2 * rank, 2 * rank)


def test_seabreaker_goliath_buffs_other_pirates_on_each_overkill(this, rank):
    steps = battle([this, "Sky Pirate 0/1", "Rat 0/1"], ["Imp 0/1"] * 4)[1 : 1 + 2 * rank]
    sizes = [2 * rank * swing for swing in range(1, 2 * rank + 1)]
    assert [step.buffs for step in steps] == [[f"Sky Pirate {size}/{size + 1}"] for size in sizes]


def test_sneeds_old_shredder_leaves_another_legendary(this, rank):
    for card in random_summons([this], rank):
        assert LEGENDARY in card.plain.keywords
        assert card.in_pool
        assert card.name != "Sneed's Old Shredder"


def test_strongshell_scavenger_buffs_taunts(this, rank):
    assert gains(playing(this, "Rat taunt", BEAST)) == [(2 * rank, 2 * rank), SAME, SAME]


def test_tavern_tempest_gives_another_elemental(this, rank):
    for seed in SEEDS:
        given = earned(playing(this, tier=5, seed=seed))
        assert [card_facts(name).tribes & Tribe.ELEMENTAL for name in given] == [
            Tribe.ELEMENTAL
        ] * rank
        assert "Tavern Tempest" not in given


def test_voidlord_leaves_three_taunts(this, rank):
    assert first_attack([this]).summons == [f"Voidwalker {rank}/{3 * rank} taunt"] * 3

"""Tier 1. Each expected value is read off the card's text."""

from tests.sims.battlegrounds.cards.minions.rulings import (
    BEAST,
    DEMON,
    DRAGON,
    ELEMENTAL,
    MURLOC,
    SAME,
    cards,
    ending_turn,
    gains,
    playing,
    seated,
)
from tests.sims.battlegrounds.engine.seating import names, next_turn, stats
from tests.sims.battlegrounds.engine.sparring import battle, first_attack


def test_alleycat_summons_a_cat(this, rank):
    cat = playing(this).board[1]
    assert (cat.name, cat.attack, cat.health) == ("Tabbycat", rank, rank)


def test_deck_swabbie_lowers_the_upgrade_cost(this, rank):
    assert playing(this).c.upgrade_cost == 5 - rank


def test_fiendish_servant_gives_its_attack_away(this, rank):
    assert first_attack([f"{this} 7/1", BEAST]).buffs == ["Tabbycat 8/1", "Tabbycat 15/1"][:rank]


def test_micro_machine_gains_attack_at_the_start_of_each_turn(this, rank):
    seat = seated()
    seat.set_board(cards([this]))
    next_turn(seat, 2)
    assert gains(seat) == [(2 * rank, 0)]


def test_micro_mummy_gives_another_minion_attack_at_the_end_of_the_turn(this, rank):
    assert gains(ending_turn(this, BEAST)) == [SAME, (rank, 0)]


def test_murloc_tidecaller_gains_attack_for_each_murloc_summoned(this, rank):
    assert gains(playing("Murloc Tidehunter", this))[0] == (2 * rank, 0)
    assert gains(playing(BEAST, this))[0] == gains(playing(this))[0] == SAME


def test_murloc_tidehunter_summons_a_scout(this, rank):
    scout = playing(this).board[1]
    assert (scout.name, scout.attack, scout.health) == ("Murloc Scout", rank, rank)


def test_red_whelp_deals_one_for_each_friendly_dragon_before_any_attack(this, rank):
    assert battle([this, DRAGON, DRAGON, BEAST])[0].hits == [("Plant", 3)] * rank


def test_refreshing_anomaly_makes_the_next_refresh_free(this, rank):
    seat = playing(this)
    for _ in range(3):
        seat.refresh()
    assert seat.c.gold == 10 - (3 - rank)


def test_rockpool_hunter_buffs_a_murloc(this, rank):
    assert gains(playing(this, MURLOC, target=0)) == [(rank, rank), SAME]
    assert gains(playing(this, BEAST)) == [SAME, SAME]


def test_scallywag_summons_a_pirate_that_attacks_at_once(this, rank):
    _, first, second, third, *_ = battle([this, BEAST])
    assert first.summons == [second.attacker] == [f"Sky Pirate {rank}/{rank}"]
    assert third.side == "theirs"


def test_scavenging_hyena_grows_when_a_friendly_beast_dies(this, rank):
    assert first_attack([BEAST, f"{this} 2/2"]).buffs == [
        f"Scavenging Hyena {2 + 2 * rank}/{2 + rank}"
    ]
    assert first_attack([DEMON, this], [BEAST]).buffs == []


def test_sellemental_leaves_an_elemental_when_sold(this, rank):
    seat = seated(this)
    seat.sell()
    assert (names(seat.hand), stats(seat.hand)) == ([ELEMENTAL] * rank, [(2, 2)] * rank)


def test_vulgar_homunculus_deals_two_to_its_hero(this):
    assert playing(this).c.health == 38


def test_wrath_weaver_hurts_its_hero_and_grows_after_a_demon_is_played(this, rank):
    seat = playing(DEMON, this)
    assert (seat.c.health, gains(seat)[0]) == (39, (2 * rank, 2 * rank))
    assert playing(BEAST, this).c.health == 40

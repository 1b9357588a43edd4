"""Each minion that left the pool before patch 20.0.2."""

import pytest

from arenalab.sims.battlegrounds.cards.traits import DIVINE_SHIELD, TAUNT
from arenalab.sims.battlegrounds.engine.battle import Matchup
from arenalab.sims.battlegrounds.engine.minion import Minion
from tests.sims.battlegrounds.engine.seating import bonus, facts, names, sit, stats, warband


def battles(board, against):
    return Matchup(warband(board), [warband(against)]).simulate(900, seed=1)


@pytest.mark.parametrize(
    ("name", "tier", "printed", "keywords"),
    [
        ("Righteous Protector", 1, (1, 1), TAUNT | DIVINE_SHIELD),
        ("Annoy-o-Tron", 2, (1, 2), TAUNT | DIVINE_SHIELD),
        ("Shielded Minibot", 2, (2, 2), DIVINE_SHIELD),
        ("Psych-o-Tron", 3, (3, 4), TAUNT | DIVINE_SHIELD),
    ],
)
def test_minions_that_have_only_keywords(name, tier, printed, keywords):
    seat = sit(board=[name])
    card = facts(seat, seat.board[0])
    assert (card.tier, card.in_pool, stats(seat.board)) == (tier, False, [printed])
    assert seat.board[0].keywords == keywords


def test_three_retired_minions_make_a_triple():
    seat = sit(board=["Mecharoo", "Mecharoo"], tavern=["Mecharoo"])
    seat.buy()
    assert (seat.board, [(m.name, m.golden) for m in seat.hand]) == ([], [("Mecharoo", True)])


def test_dire_wolf_alpha_lends_attack_to_whoever_stands_beside_it():
    seat = sit(board=["Tabbycat", "Dire Wolf Alpha", "Imp", "Spider"])
    assert stats(seat.board) == [(2, 1), (2, 2), (2, 1), (1, 1)]
    seat.sell(2)
    assert stats(seat.board) == [(2, 1), (2, 2), (2, 1)]


def test_mecharoo_leaves_a_jo_e_bot():
    assert battles(["Mecharoo"], ["Tabbycat"]).damage_dealt == 900 * 2
    assert battles([Minion("Mecharoo", golden=True)], [Minion("Tabbycat", 9, 4)]).ties == 900


def test_mounted_raptor_leaves_one_of_nine_one_cost_minions():
    # Three of the nine are above tier 1: Pogo-Hopper and Selfless Hero at 2, and Toxfin at 4.
    tally = battles(["Mounted Raptor"], [Minion("Tabbycat", 9, 1)])
    assert tally.wins == 900
    assert tally.damage_dealt / 900 == pytest.approx(1 + (6 + 2 + 2 + 4) / 9, abs=0.1)


def test_piloted_shredder_leaves_one_of_ten_two_cost_minions():
    tally = battles(["Piloted Shredder"], [Minion("Tabbycat", 9, 1)])
    assert tally.wins == 900
    assert tally.damage_dealt / 900 == pytest.approx(1 + (6 + 3 * 2 + 3) / 10, abs=0.1)


def test_nightmare_amalgam_is_of_every_tribe():
    seat = sit(board=["Nightmare Amalgam", "Murloc Warleader", "Southsea Captain"])
    assert bonus(seat, seat.board[0]) == (3, 1)


def test_pogo_hopper_grows_with_each_one_played_before_even_if_sold():
    seat = sit(hand=["Pogo-Hopper"])
    for size in (1, 3, 5):
        seat.play()
        assert stats(seat.board) == [(size, size)]
        seat.sell()
        seat.set_hand(["Pogo-Hopper"])


@pytest.mark.parametrize(("name", "gain"), [("Zoobot", 1), ("Menagerie Magician", 2)])
def test_the_menagerie_feeds_a_beast_a_dragon_and_a_murloc(name, gain):
    seat = sit(board=["Tabbycat", "Red Whelp", "Murloc Scout", "Imp"], hand=[name])
    seat.play()
    assert [bonus(seat, minion)[1] for minion in seat.board] == [gain, gain, gain, 0, 0]


def test_cobalt_guardian_is_shielded_when_a_mech_arrives():
    seat = sit(board=["Cobalt Guardian"], hand=["Imp", "Mecharoo"])
    seat.play()
    assert not seat.board[0].has(DIVINE_SHIELD)
    seat.play()
    assert seat.board[0].has(DIVINE_SHIELD)


def test_crowd_favorite_grows_on_battlecries():
    seat = sit(board=["Crowd Favorite"], hand=["Imp", "Alleycat"])
    seat.play()
    seat.play()
    assert names(seat.board)[0] == "Crowd Favorite"
    assert bonus(seat, seat.board[0]) == (1, 1)


def test_phalanx_commander_arms_the_taunts():
    seat = sit(board=["Phalanx Commander", "Voidwalker", "Imp"])
    assert stats(seat.board) == [(4, 5), (3, 3), (1, 1)]


def test_tortollan_shellraiser_strengthens_a_friend_as_it_dies():
    board = ["Tortollan Shellraiser", "Imp"]
    assert battles(board, [Minion("Tabbycat", 9, 4)]).ties == 900
    assert battles(board, [Minion("Tabbycat", 9, 5)]).losses == 900

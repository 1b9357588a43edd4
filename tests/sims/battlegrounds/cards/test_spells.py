"""Spells, Darkmoon Prizes and secrets. Each expected value is read off the card's text."""

import pytest

from arenalab.sims.battlegrounds.cards.traits import DIVINE_SHIELD, TAUNT, WINDFURY
from arenalab.sims.battlegrounds.engine.battle import Matchup
from arenalab.sims.battlegrounds.engine.lobby import NO_TARGET, in_tavern
from arenalab.sims.battlegrounds.engine.minion import Minion
from tests.sims.battlegrounds.engine.seating import (
    WALL,
    bonus,
    facts,
    names,
    next_turn,
    rival,
    sit,
    stats,
    tiers,
)


def cast(spell, target=NO_TARGET, **position):
    seat = sit(hand=[spell], **position)
    seat.play(target=target)
    return seat


def with_secret(secret, **position):
    seat = sit(**position)
    seat.c.ongoing[0], seat.c.ongoing_count = seat.lobby.patch.find(secret, "secret"), 1
    return seat


@pytest.mark.parametrize(
    ("spell", "after", "keywords"),
    [
        ("Bananas", (3, 4), []),
        ("Big Banana", (4, 5), []),
        ("Buy the Holy Light", (2, 3), [DIVINE_SHIELD]),
        ("Give A Dog A Bone", (12, 13), [DIVINE_SHIELD, WINDFURY]),
        ("I'm Still Just a Rat in a Cage", (4, 3), []),
        ("The Bouncer", (7, 8), [TAUNT]),
    ],
)
def test_a_spell_strengthens_its_target(spell, after, keywords):
    seat = cast(spell, 1, board=["Imp", "Harvest Golem"])
    assert stats(seat.board) == [(1, 1), after]
    assert [k for k in (TAUNT, DIVINE_SHIELD, WINDFURY) if seat.board[1].has(k)] == keywords


def test_a_banana_can_feed_an_offer():
    assert stats(cast("Bananas", in_tavern(0), tavern=["Alleycat"]).tavern) == [(2, 2)]


@pytest.mark.parametrize(
    ("spell", "tier"), [("Gacha Gift", 1), ("On the House", 3), ("Top Shelf", 6)]
)
def test_a_prize_discovers_from_its_tier(spell, tier):
    seat = cast(spell, tier=3)
    assert tiers(seat, seat.choices) == [tier] * 3


def test_gold_coin_gives_a_gold_up_to_ten():
    assert cast("Gold Coin", gold=4).c.gold == 5
    assert cast("Gold Coin", gold=10).c.gold == 10


def test_pocket_change():
    assert names(cast("Pocket Change").hand) == ["Gold Coin"] * 2


def test_might_of_stormwind():
    assert stats(cast("Might of Stormwind", board=["Imp", "Rat"]).board) == [(2, 2)] * 2


def test_new_recruit():
    seat = cast("New Recruit")
    assert len(seat.tavern) == 4
    next_turn(seat)
    assert len(seat.tavern) == 4


def test_rocking_and_rolling():
    seat = cast("Rocking and Rolling")
    for _ in range(4):
        seat.refresh()
    assert seat.c.gold == 9


def test_the_good_stuff():
    seat = cast("The Good Stuff")
    for _ in range(2):
        assert [bonus(seat, offer) for offer in seat.tavern] == [(0, 1)] * 3
        next_turn(seat)


def test_branns_blessing_lasts_a_turn():
    seat = cast("Brann's Blessing")
    seat.set_hand(["Alleycat", "Murloc Tidehunter"])
    seat.play()
    next_turn(seat)
    seat.play()
    assert names(seat.board).count("Tabbycat") == 2
    assert names(seat.board).count("Murloc Scout") == 1


def test_evolving_tavern():
    seat = cast("Evolving Tavern", tavern=["Alleycat", "Junkbot", "Maexxna"])
    assert tiers(seat, seat.tavern) == [2, 5, 6]


def test_great_deal():
    seat = cast("Great Deal")
    seat.c.upgrade_cost = 9
    next_turn(seat, 2)
    assert seat.c.upgrade_cost == 9 - 2 * (2 + 1)


def test_regular_discount():
    assert cast("Regular Discount").c.upgrade_cost == 2


def test_gruul_rules():
    seat = cast("Gruul Rules", 0, board=["Imp"])
    next_turn(seat, 2)
    assert stats(seat.board) == [(5, 5)]


def test_the_unlimited_coin_comes_back_each_time_it_is_spent():
    seat = cast("The Unlimited Coin", gold=3)
    assert (seat.c.gold, seat.hand) == (4, [])
    next_turn(seat, 2)
    assert names(seat.hand) == ["The Unlimited Coin"]


def test_time_thief():
    seat = sit(hand=["Time Thief"], against=[Minion("Junkbot", 9, 9), "Imp", "Imp"])
    next_turn(seat)
    seat.play()
    assert sorted(option[:3] for option in seat.choices) == [("Imp", 1, 1), ("Junkbot", 1, 5)]


def test_all_that_glitters():
    seat = cast("All That Glitters", tavern=["Alleycat"])
    assert [offer[:4] for offer in seat.tavern] == [("Alleycat", 2, 2, True)]


def test_bananas_fill_the_hand():
    assert names(cast("B.A.N.A.N.A.S.").hand) == ["Bananas"] * 10


def test_repeat_customer():
    seat = cast("Repeat Customer", 0, board=["Murloc Scout", "Murloc Warleader"])
    assert [card[:3] for card in seat.hand] == [("Murloc Scout", 3, 3)]
    assert names(seat.board) == ["Murloc Warleader"]


def test_raise_the_stakes():
    seat = cast("Raise the Stakes", 0, board=["Junkbot"])
    assert (seat.board, [card[:4] for card in seat.hand]) == ([], [("Junkbot", 2, 10, True)])


def test_training_session():
    seat = cast("Training Session", hero="Tickatus")
    chosen = seat.choices[0].name
    seat.choose()
    assert seat.power == chosen != "Prize Wall"


def test_big_winner():
    seat = cast("Big Winner!")
    for tier in (1, 2, 3):
        assert [facts(seat, option).prize_tier for option in seat.choices] == [tier] * 3
        seat.choose()
    assert seat.choices == []


def test_fresh_tab():
    assert cast("Fresh Tab", gold=0).c.gold == 3


def test_friends_and_family_discount():
    seat = cast("Friends and Family Discount")
    next_turn(seat)
    seat.buy()
    assert seat.c.gold == 4 - 2


def test_open_bar():
    seat = cast("Open Bar")
    for _ in range(2):
        gold = seat.c.gold
        for _ in range(6):
            seat.refresh()
        assert seat.c.gold == gold - 1
        next_turn(seat)


def test_argent_braggart():
    seat = sit(
        hand=["Argent Braggart"], board=[Minion("Imp", 9, 2), Minion("Rat", 3, 7)], tavern=[]
    )
    seat.play()
    assert stats(seat.board)[-1] == (9, 7)


# In these the hero's minion has no attack of its own, so only the secret can turn the combat.
BAIT = Minion("Alleycat", 0, 1)


@pytest.mark.parametrize(
    ("secret", "board", "ties_against"),
    [
        ("Snake Trap", [BAIT], (5, 3)),
        ("Venomstrike Trap", [BAIT], (3, 1000)),
        ("Redemption", [Minion("Harvest Golem", 0, 1)], (9, 2 + 2 + 2)),  # itself and two tokens
        ("Avenge", [BAIT._replace(keywords=TAUNT), Minion("Imp", 0, 1)], (3, 3)),
    ],
)
def test_a_secret_turns_a_loss_into_a_tie_once(secret, board, ties_against):
    attack, health = ties_against
    seat = with_secret(secret, board=board, against=[Minion("Rat", attack, health)])
    next_turn(seat)
    assert (seat.c.last_result, seat.ongoing) == (0, [])
    next_turn(seat)
    assert seat.c.last_result == -1


@pytest.mark.parametrize(
    ("secret", "survivors"), [("Splitting Image", 2), ("Autodefense Matrix", 1)]
)
def test_a_secret_answers_an_attack(secret, survivors):
    health = 9 if secret == "Splitting Image" else 1
    enemy = [Minion("Rat", 1, 1), Minion("Imp", 0, 1)]
    seat = with_secret(secret, board=[Minion("Tabbycat", 1, health)], against=enemy)
    next_turn(seat)
    assert (seat.c.last_result, seat.c.last_damage, seat.ongoing) == (1, 1 + survivors, [])


def test_competitive_spirit():
    seat = with_secret("Competitive Spirit", board=["Imp", "Rat"])
    next_turn(seat, 2)
    assert stats(seat.board) == [(2, 2)] * 2


def test_ice_block_saves_the_hero_from_one_fatal_blow():
    seat = with_secret("Ice Block", against=[WALL])
    seat.c.health = 4
    healths = []
    for _ in range(3):
        next_turn(seat)
        healths.append(seat.c.health)
    assert healths == [2, 2, 0]
    assert seat.c.place == 2


def test_a_secret_that_summons_waits_for_room():
    full = [Minion("Imp", 1, 1000, golden=True)] * 7
    seat = with_secret("Snake Trap", board=full, against=[Minion("Rat", 1, 20)])
    next_turn(seat)
    assert seat.ongoing == ["Snake Trap"]


def test_imagined_battles_each_have_the_secret_and_do_not_spend_it():
    seat = with_secret("Venomstrike Trap", board=[BAIT], against=[WALL])
    before = seat.lobby.to_bytes()
    assert Matchup(seat, [rival(seat)]).simulate(battles=50, seed=0).ties == 50
    assert seat.lobby.to_bytes() == before

import re

import pytest

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.seating import take_seat
from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.value.network import fitted_network
from arenalab.sims.battlegrounds.formats.fights.position import parse_position
from tests.sims.battlegrounds.engine.seating import names, stats, tiers

BARE = {"turn": 6, "tier": 3, "tavern": []}


def seat_and_guesses(keys):
    question = parse_position(BARE | keys, "p")
    return take_seat(question, fitted_network(question.fight.patch))


def seated(**keys):
    return seat_and_guesses(keys)[0]


def test_the_seat_is_as_written():
    seat = seated(
        hero="The Curator",
        health=17,
        gold=4,
        upgrade_cost=6,
        free_refreshes=1,
        secrets=["Avenge"],
        board=["Murloc Warleader", "Murloc Scout 3/1", "Rockpool Hunter"],
        hand=["Gold Coin", "golden Rat"],
        tavern=["Kaboom Bot 5/5"],
    )
    state = seat.c
    assert (state.health, state.gold, state.upgrade_cost, state.free_refreshes) == (17, 4, 6, 1)
    assert (seat.lobby.turn, state.tier, seat.hero, seat.ongoing) == (
        6,
        3,
        "The Curator",
        ["Avenge"],
    )
    assert (names(seat.hand), stats(seat.tavern)) == (["Gold Coin", "Rat"], [(5, 5)])
    assert stats(seat.board) == [(3, 3), (3, 1), (4, 3)]
    assert (
        seat.lobby.copies_in_pool("Kaboom Bot")
        == seat.lobby.copies_in_pool("Murloc Warleader")
        == 14
    )
    seat.sell(0)
    assert stats(seat.board) == [(1, 1), (2, 3)]


def test_the_players_keys_may_stand_under_player():
    nested = {"turn": 6, "tavern": [], "Player": {"tier": 3, "gold": 2}}
    assert parse_position(nested, "p") == parse_position(BARE | {"gold": 2}, "p")


def test_what_is_left_out_is_guessed_aloud():
    seat, guesses = seat_and_guesses({})
    assert (seat.c.gold, seat.c.health, seat.c.upgrade_cost) == (8, 40, 7)
    assert [guess.partition(",")[0] for guess in guesses] == [
        "gold: 8",
        "health: 40",
        "upgrade_cost: 7",
        "players_left: as is typical of turn 6",
    ]
    assert seated(turn=2, tier=1).c.upgrade_cost == 4
    assert seated(turn=2, tier=1, hero="Millhouse Manastorm").c.upgrade_cost == 5


def test_a_heros_opening_gift_is_not_given_again():
    assert seated(hero="Sir Finley Mrrgglton").choices == seated(hero="N'Zoth").board == []
    assert seated(hero="Sir Finley Mrrgglton", power="Bloodfury").power == "Bloodfury"


@pytest.mark.parametrize(
    ("written", "hero"),
    [
        ("Rafaam", "Arch-Villain Rafaam"),
        ("kragg", "Skycap'n Kragg"),
        ("Lich King", "The Lich King"),
        ("Brann", "Dinotamer Brann"),
        ("AFK", "A. F. Kay"),
    ],
)
def test_everyday_names_are_accepted(written, hero):
    seat = seated(hero=written, board=["golden Brann 9/9", "Sneed"])
    assert (seat.hero, names(seat.board)) == (hero, ["Brann Bronzebeard", "Sneed's Old Shredder"])


def test_the_rat_kings_tribe_is_the_written_one_or_none():
    assert seated(hero="The Rat King").c.power_counter == 0
    assert seated(hero="The Rat King", power_counter="Mechs").c.power_counter == Tribe.MECH


def test_a_triple_reward_in_hand_discovers_from_the_next_tier():
    seat = seated(hand=["Triple Reward"])
    seat.play()
    assert tiers(seat, seat.choices) == [4, 4, 4]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tavren": []}, 'p: unknown key "tavren". Did you mean "tavern"?'),
        ({"turn": None}, 'p: "turn" is missing'),
        ({"gold": 11}, "p: gold: must be a whole number from 0 to 10"),
        ({"tavern": ["Rat", "Kabom Bot"]}, 'p: tavern, card 2: no minion "Kabom Bot"'),
        ({"tavern": ["Gold Coin"]}, '"Gold Coin" is a spell, not a minion'),
        ({"hand": ["Gold Con"]}, 'Did you mean "Gold Coin"?'),
        ({"hand": ["golden Gold Coin"]}, "only a minion has stats"),
        ({"hand": ["Rat"] * 11}, "p: hand: has room for 10, not 11"),
        ({"board": ["Rat", "Rat"], "hand": ["Rat"]}, "would be one golden Rat"),
        ({"player": {"tier": 2}}, "both under player and beside it"),
        ({"opponent": {"board": []}}, 'p: opponent: "tier" is missing'),
        ({"others": [20, 0]}, "p: others, player 2, health: must be a whole number from 1"),
        ({"others": [{"board": ["Rat"]}]}, 'others, player 1: "tier" is missing'),
        ({"others": [{"tier": 1, "board": [], "seen_on": 7}]}, "seen on turn 7 by turn 6"),
        ({"others": [9, 9], "players_left": 2}, "make 3 players, and 2 are left"),
        ({"heroes": ["Rafaam", "Kragg"]}, "chosen before the first turn, so leave out"),
        ({"heroes": ["Rafaam"]}, "needs two or more"),
        ({"hero": "Lord"}, 'Did you mean "Lord Barov" or'),
    ],
)
def test_a_mistake_names_its_place_and_cause(change, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_position(BARE | change, "p")

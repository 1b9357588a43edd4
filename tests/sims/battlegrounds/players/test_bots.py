from itertools import permutations

import pytest

from arenalab.sims.battlegrounds.cards import ratings
from arenalab.sims.battlegrounds.engine.lobby import Action, Bot, Kind
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.opponents import typical_opponents
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.players.bots import (
    expert_action,
    greedy_action,
    play_lobby,
    play_turn,
)
from tests.sims.battlegrounds.engine.seating import names, sit, stats
from tests.sims.battlegrounds.environment.playing import midgame


@pytest.mark.parametrize(
    ("bot", "field", "bound"), [("expert", "greedy", 3), ("greedy", "random", 2)]
)
def test_each_bot_beats_a_field_of_the_one_below(bot, field, bound):
    places = [play_lobby([bot] + 7 * [field], seed).seats[0].c.place for seed in range(100)]
    assert sum(places) / len(places) <= bound


@pytest.mark.parametrize("bot", [greedy_action, expert_action])
def test_a_bot_makes_legal_moves_and_ends_its_turn_before_the_cap(bot):
    for seed in range(120):
        assert len(play_turn(bot, midgame(seed, 1 + seed % 10))) < 60


def test_greedy_buys_the_biggest_stats():
    seat = sit(tavern=["Kindly Grandmother", "Yo-Ho-Ogre", "Harvest Golem"], gold=3)
    seat.play_turn_as(Bot.GREEDY)
    assert names(seat.board) == ["Yo-Ho-Ogre"]


def test_the_expert_completes_a_triple_before_buying_bigger_stats():
    seat = sit(board=2 * ["Micro Machine"], tavern=["Yo-Ho-Ogre", "Micro Machine"], gold=3)
    seat.lobby.c.turn = 4
    assert expert_action(seat) == Action(Kind.BUY, 1)


@pytest.mark.parametrize(("friend", "offer"), [("Harvest Golem", 0), ("Old Murk-Eye", 1)])
def test_the_expert_builds_around_its_tribe(friend, offer):
    seat = sit(board=2 * [friend], tavern=["Metaltooth Leaper", "Murloc Warleader"], gold=3)
    assert expert_action(seat) == Action(Kind.BUY, offer)


def test_the_expert_levels_on_the_usual_curve():
    tiers = [
        sorted(midgame(seed, turn).c.tier for seed in range(9))[4] for turn in (2, 3, 6, 8, 10)
    ]
    assert tiers == [1, 2, 3, 4, 5]


def test_the_expert_uses_its_power_on_its_strongest_minion():
    seat = sit("Rakanishu", board=["Alleycat", Minion("Sellemental", 9, 9)], tavern=[], gold=2)
    seat.play_turn_as(Bot.EXPERT)
    assert stats(seat.board) == [(10, 10), (1, 1)]


def test_the_expert_reaches_its_order_from_any_other():
    order = ["Spawn of N'Zoth", "Crystalweaver", "Alleycat", "Baron Rivendare"]
    for board in permutations(order):
        seat = sit(board=board, tavern=[], gold=0)
        assert len(play_turn(expert_action, seat)) <= len(order)
        assert names(seat.board) == order


def test_every_opinion_is_of_a_card_of_the_patch():
    patch = load_patch()
    assert set(ratings.MINIONS) <= set(patch.names("minion"))
    assert {*ratings.POWERS, *ratings.LIKING} <= set(patch.names("power"))


def test_typical_opponents_grow_with_the_turn_and_never_run_out():
    def size(turn):
        seats = typical_opponents(load_patch(), turn)
        return sum(m.attack for s in seats for m in s.board) / len(seats)

    assert 0 < size(1) < size(5) < size(10) < size(60)

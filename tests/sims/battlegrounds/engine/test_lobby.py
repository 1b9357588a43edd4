"""The rules of the lobby: tribes, heroes, pairing, damage, the ghost and placements."""

import pickle

import pytest

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lobby import Kind, Lobby
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.native import lib
from tests.sims.battlegrounds.engine.random_play import RandomPlayer
from tests.sims.battlegrounds.engine.seating import WALL, facts, names, next_turn, rival, sit


def test_a_lobby_has_five_tribes_and_the_pool_has_none_of_the_others():
    drawn = set()
    for seed in range(200):
        lobby = Lobby(seed)
        drawn.add(lobby.tribes)
        assert len(lobby.tribes) == 5
    assert len(drawn) == 21
    lobby = Lobby(0, tribes=Tribe.ALL & ~(Tribe.DEMON | Tribe.MURLOC))
    absent = ["Imprisoner", "Soul Juggler", "Toxfin"]
    present = ["Alleycat", "Kaboom Bot", "Khadgar", "Junkbot", "Mama Bear", "Amalgadon"]
    assert [lobby.copies_in_pool(name) for name in absent] == [0, 0, 0]
    assert [lobby.copies_in_pool(name) for name in present] == [16, 15, 13, 11, 9, 7]


def test_each_seat_chooses_among_heroes_of_its_own_that_suit_the_tribes():
    for seed in range(30):
        lobby = Lobby(seed)
        offered = [hero for seat in lobby.seats for hero in seat.choices]
        assert len(set(names(offered))) == 32
        assert all(facts(lobby.seats[0], hero).lobby_tribes in lobby.tribes for hero in offered)
    seat = lobby.seats[3]
    assert {action.kind for action in seat.legal_actions()} == {Kind.CHOOSE}
    wanted = seat.choices[2].name
    seat.choose(2)
    lobby.finish_round()
    assert (lobby.turn, seat.hero) == (1, wanted)
    assert all(player.hero and player.c.health >= 40 for player in lobby.seats)


def test_damage_is_the_tavern_tier_plus_the_survivors_tiers_with_tokens_as_one():
    seat = sit(board=["Junkbot", Minion("Maexxna", golden=True), "Robosaur"], tier=5)
    next_turn(seat)
    assert (seat.c.health, rival(seat).c.health) == (40, 40 - (5 + 4 + 6 + 1))


@pytest.mark.parametrize("seats", [4, 6, 8])
def test_pairs_are_mutual_and_do_not_repeat_within_three_rounds(seats):
    for seed in range(10):
        lobby = Lobby(seed, seats=seats, hero_choices=0)
        history = []
        for _ in range(15):
            opponents = [seat.c.opponent for seat in lobby.seats]
            for index, opponent in enumerate(opponents):
                assert opponent != index
                assert opponents[opponent] == index
                assert opponent not in [earlier[index] for earlier in history[-2:]]
            history.append(opponents)
            lobby.finish_round()


def test_one_of_the_bottom_three_fights_the_last_dead_players_board():
    met_the_ghost = set()
    for seed in range(40):
        lobby = Lobby(seed, hero_choices=0)
        for seat in lobby.seats:
            seat.c.health = 10 * seat.index
        lobby.seats[0].set_board(["Junkbot"])
        lobby.seats[lobby.seats[0].c.opponent].set_board([WALL])
        lobby.finish_round()
        (haunted,) = [seat for seat in lobby.seats if seat.c.opponent == 0]
        met_the_ghost.add(haunted.index)
        health = haunted.c.health
        lobby.finish_round()
        assert haunted.c.health == health - (1 + 4)
    assert met_the_ghost == {1, 2, 3}


def test_a_dead_players_cards_return_to_the_pool():
    seat = sit(board=["Junkbot"], hand=["Junkbot"], tavern=["Junkbot"], against=[WALL], seats=4)
    seat.freeze()
    seat.c.health = 1
    next_turn(seat)
    assert (seat.c.place, seat.lobby.copies_in_pool("Junkbot")) == (4, 11)
    assert seat.legal_actions() == []


def test_of_those_who_die_together_the_one_with_less_health_places_lower():
    lobby = Lobby(0, seats=4, hero_choices=0)
    for seat, health in zip(lobby.seats, (-1, 9, -5, 0), strict=True):
        seat.c.health = health
    lobby.finish_round()
    assert [seat.c.place for seat in lobby.seats] == [3, 1, 4, 2]
    assert lobby.over


def test_a_hero_can_die_of_its_own_minion():
    seat = sit(hand=["Vulgar Homunculus"])
    seat.c.health = 2
    seat.play()
    assert seat.legal_actions() == []
    next_turn(seat)
    assert (seat.c.place, rival(seat).c.place) == (2, 1)


def test_at_the_last_turn_survivors_are_placed_by_health():
    lobby = Lobby(0, seats=3, hero_choices=0, last_turn=2)
    for seat, health in zip(lobby.seats, (20, 30, 10), strict=True):
        seat.c.health = health
    lobby.finish_round()
    assert not lobby.over
    lobby.finish_round()
    assert (lobby.over, lobby.turn, [seat.c.place for seat in lobby.seats]) == (True, 2, [2, 1, 3])


def test_a_seats_offers_do_not_depend_on_how_often_it_refreshed_in_earlier_turns():
    idle, busy = sit(seed=5), sit(seed=5)
    for _ in range(4):
        busy.refresh()
    next_turn(idle)
    next_turn(busy)
    assert idle.tavern == busy.tavern


@pytest.mark.parametrize("duplicate", [Lobby.copy, lambda lobby: pickle.loads(pickle.dumps(lobby))])
def test_a_copy_plays_out_exactly_as_the_original(duplicate):
    lobby = Lobby(3)
    for _ in range(6):
        RandomPlayer(1).play_round(lobby)
    twin = duplicate(lobby)
    RandomPlayer(2).play_game(lobby)
    assert not twin.over
    RandomPlayer(2).play_game(twin)
    assert twin.to_bytes() == lobby.to_bytes()


def test_reseeding_changes_the_future_and_not_the_present():
    seat = sit(tier=6)
    twin = seat.lobby.copy().seats[0]
    lib.bg_reseed(twin.lobby.c, 99)
    assert twin.tavern == seat.tavern
    twin.refresh()
    seat.refresh()
    assert twin.tavern != seat.tavern


@pytest.mark.parametrize(
    "options", [{"seed": -1}, {"seats": 9}, {"hero_choices": 5}, {"last_turn": 0}]
)
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Lobby(**{"seed": 0} | options)

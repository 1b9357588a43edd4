"""What must hold whatever is played."""

import itertools
import math
from collections import Counter

import pytest

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, Lobby
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.native import lib
from tests.sims.battlegrounds.engine.random_play import RandomPlayer, wild_lobby
from tests.sims.battlegrounds.engine.seating import names, next_turn, sit


def held_by(seat):
    for zone, count in (
        (seat.board, seat.board_count),
        (seat.hand, seat.hand_count),
        (seat.tavern, seat.tavern_count),
        (seat.choices, seat.choice_count),
    ):
        yield from zone[0:count]


def check_cards_are_conserved(lobby):
    patch = lobby.patch
    found = list(lobby.c.pool)
    for seat in lobby.c.seats[0 : lobby.c.seat_count]:
        for minion in held_by(seat):
            if minion.copies:
                found[minion.card] += minion.copies
            for card, copies in zip(patch.c.magnetic_cards, minion.attached, strict=True):
                found[card] += copies
    left_by_tier = Counter()
    for index, card in enumerate(patch.cards[: patch.c.tier_start[7]]):
        in_lobby = card.in_pool and (not card.lobby_tribes or card.lobby_tribes & lobby.c.tribes)
        expected = patch.rules.pool_copies[card.tier - 1] if in_lobby else 0
        assert found[index] == expected, card.name
        left_by_tier[card.tier] += lobby.c.pool[index]
    assert list(lobby.c.tier_copies) == [left_by_tier[tier] for tier in range(7)]


def check_limits(lobby):
    for seat in lobby.c.seats[0 : lobby.c.seat_count]:
        assert 0 <= seat.gold <= 10
        assert 1 <= seat.tier <= 6
        assert seat.board_count <= 7
        assert seat.hand_count <= 10
        assert seat.tavern_count <= 7


def check_boards(lobby):
    for seat in lobby.c.seats[0 : lobby.c.seat_count]:
        for minion in seat.board[0 : seat.board_count]:
            assert lobby.patch.cards[minion.card].type == "minion"
            assert minion.attack >= 0
            assert 0 < minion.health == minion.max_health
            assert not minion.keywords & (lib.KW_GONE | lib.KW_FROZEN | lib.KW_DORMANT)


def watcher(thorough_every):
    """A lost card stays lost, so the slow checks need not follow every action."""
    steps = itertools.count()

    def watch(lobby):
        check_limits(lobby)
        if next(steps) % thorough_every == 0 or lobby.over:
            check_cards_are_conserved(lobby)
            check_boards(lobby)

    return watch


@pytest.mark.soak
def test_random_lobbies_keep_the_invariants_and_end_with_every_place_taken(sized):
    top_tier = 0
    for seed in range(sized(25, 1000)):
        lobby = Lobby(seed)
        RandomPlayer(seed, watcher(100)).play_game(lobby)
        assert sorted(seat.c.place for seat in lobby.seats) == list(range(1, 9))
        assert sum(seat.c.health > 0 for seat in lobby.seats) <= 1
        top_tier = max(top_tier, *(seat.c.tier for seat in lobby.seats))
    assert top_tier == 6


@pytest.mark.soak
def test_wild_positions_keep_the_invariants(sized):
    for seed in range(sized(300, 10_000)):
        RandomPlayer(seed, watcher(30)).play_game(wild_lobby(seed))


def test_the_legal_list_is_exactly_the_actions_that_are_accepted():
    every_action = list(
        itertools.starmap(Action, itertools.product(Kind, range(10), range(7), range(-1, 14)))
    )
    for seed in range(15):
        lobby = wild_lobby(seed)
        for _ in range(seed % 3):
            RandomPlayer(seed).act(lobby, 0)
        listed = lobby.seats[0].legal_actions()
        accepted = [action for action in every_action if lib.bg_is_legal(lobby.c, 0, action)]
        assert sorted(listed) == accepted


@pytest.mark.parametrize("tier", range(1, 7))
def test_offers_follow_the_copies_left_in_the_pool(tier):
    lobby = Lobby(tier, seats=1, hero_choices=0, tribes=Tribe.ALL & ~Tribe.MECH)
    seat = lobby.seats[0]
    seat.set_tavern([])
    seat.set_hand([Minion("Alleycat", golden=True)] * 4)
    copies = {
        card.name: lobby.copies_in_pool(card.name)
        for card in lobby.patch.cards
        if card.in_pool and card.tier <= tier and lobby.copies_in_pool(card.name)
    }
    assert copies["Alleycat"] == 4
    seat.c.tier = tier
    offered = Counter()
    for _ in range(3000):
        seat.c.gold = 1
        seat.refresh()
        offered.update(names(seat.tavern))
    assert offered.keys() == copies.keys()
    share = offered.total() / sum(copies.values())
    chi_squared = sum((offered[n] - share * c) ** 2 / (share * c) for n, c in copies.items())
    freedom = len(copies) - 1
    assert chi_squared < freedom + 4 * math.sqrt(2 * freedom)


@pytest.mark.parametrize(
    "minion",
    [Minion("Imp", 0, 1), Minion("Imp", 1, lib.MAX_STAT), Minion("Yo-Ho-Ogre", 1, lib.MAX_STAT)],
)
def test_a_battle_that_cannot_finish_is_a_tie(minion):
    seat = sit(board=[minion], against=[minion])
    next_turn(seat)
    assert (seat.lobby.turn, seat.c.last_result) == (2, 0)


def test_a_game_in_which_nobody_plays_still_ends():
    lobby = Lobby(0, hero_choices=0)
    for _ in range(lib.DEFAULT_LAST_TURN):
        lobby.finish_round()
    assert lobby.over

from statistics import fmean

import numpy as np
import pytest

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lobby import Bot, Lobby
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.value.network import Network, fitted_network
from arenalab.sims.battlegrounds.engine.value.self_play import Entrant, Table
from arenalab.sims.battlegrounds.players.ladder import elo_ratings, rate
from arenalab.sims.battlegrounds.players.search.settings import SelfPlaySettings
from arenalab.sims.battlegrounds.players.self_play import duel, learners_games


def test_all_56_heroes_are_dealt():
    network, heroes = fitted_network(load_patch()), set()
    table = Table(network.patch)
    for seed in range(100):
        lobby = Lobby(seed, last_turn=1)
        table.play(lobby, 8 * [Entrant(network, learning=True, is_dealt=True)], seed)
        heroes |= {seat.hero for seat in lobby.seats}
    assert heroes == set(network.patch.names("hero"))
    assert len(heroes) == 56


def test_each_seat_is_played_by_its_own_policy():
    network = fitted_network(load_patch())
    entrants = 2 * [Entrant(network), Entrant(), Entrant(bot=Bot.GREEDY), Entrant(bot=Bot.RANDOM)]
    table, places = Table(network.patch), []
    for seed in range(30):
        lobby = Lobby(seed)
        assert not any(map(len, table.play(lobby, entrants, seed)))
        places += [seat.place for seat in lobby.seats]
    means = [fmean(places[kind::4]) for kind in range(4)]
    assert means == sorted(means)


def test_learners_take_over_odd_positions_and_low_health():
    settings = SelfPlaySettings(odd_positions=1, builds=0, learners=(2,), opponents={"greedy": 1})
    games = learners_games(fitted_network(load_patch()), {}, settings, range(30))
    starts = [(game.entrant, game.examples[0].copy()) for game in games]
    assert all(first["turn"] == entrant.first_turn >= 2 for entrant, first in starts)
    assert {entrant.bot for entrant, _ in starts} == set(Bot)
    assert any(first["health"] <= 3 and first["turn"] < 6 for _, first in starts)


def test_the_adjustment_for_luck_averages_out():
    settings = SelfPlaySettings(
        **dict.fromkeys(("noise", "random_steps", "builds"), 0),
        **dict.fromkeys(("tier_bias", "power_bias", "card_bias"), 0),
        opponents={"expert": 1},
    )
    games = learners_games(fitted_network(load_patch()), {}, settings, range(30))
    luck = np.concatenate([g.examples["adjustment"][g.examples["ended"] == 1] for g in games])
    assert luck.std() > 0.1
    assert abs(luck.mean()) < 4 * luck.std() / len(luck) ** 0.5


def test_a_bias_changes_the_play_and_its_cost_is_given_back():
    network = fitted_network(load_patch())
    table = Table(network.patch)

    def play(**biases):
        tiers, given_back, boards = [], [], []
        for seed in range(20):
            lobby = Lobby(seed, last_turn=8)
            entrants = [Entrant(network, learning=True, **biases), *7 * [Entrant()]]
            examples = table.play(lobby, entrants, seed)[0]
            tiers.append(lobby.seats[0].c.tier)
            given_back.append(examples["adjustment"].sum())
            boards.append(examples["board"][-1].tolist())
        return fmean(tiers), fmean(given_back), boards

    plain, levelling, choosy = play(), play(tier_bias=2), play(card_bias=1)
    assert levelling[0] > plain[0] + 0.5
    assert min(levelling[1], choosy[1]) > plain[1] + 1
    assert sum(ours != theirs for ours, theirs in zip(plain[2], choosy[2], strict=True)) > 15


def test_a_rebuilt_warband_is_mostly_of_its_tribe():
    network, tribe = fitted_network(load_patch()), Tribe.DRAGON

    def members(**build):
        lobbies = [Lobby(seed, tribes=Tribe.ALL, last_turn=8) for seed in range(8)]
        for lobby in lobbies:
            Table(network.patch).play(lobby, [Entrant(network, **build), *7 * [Entrant()]], 0)
        boards = (lobby.c.seats[0].board[0 : lobby.c.seats[0].board_count] for lobby in lobbies)
        return fmean(sum(bool(minion.tribes & tribe) for minion in board) for board in boards)

    assert members(tribe=tribe, build_turn=8) > members() + 1.5


def test_the_ladder_ranks_the_rungs_from_the_first():
    strong, blank = fitted_network(load_patch()), Network(load_patch())
    first, better, equal = rate([blank, strong, blank], range(12))
    assert (first.elo, first.elo_margin) == (0, 0)
    assert better.elo > 400 > abs(equal.elo) + equal.elo_margin
    assert better.mean_place < 2.5


def test_a_rating_goes_on_rising_where_the_first_rung_never_wins():
    wins = 1e6 * np.array([[0, 1, 0, 0], [10, 0, 1, 0], [0, 10, 0, 1], [0, 0, 10, 0]])
    assert elo_ratings(wins) == pytest.approx([0, 400, 800, 1200], abs=1)


def test_no_turn_ends_with_gold_to_buy_a_minion():
    network = Network(load_patch())  # it values every step alike, so the rules alone decide
    for seed in range(5):
        lobby = Lobby(seed, hero_choices=0, last_turn=6)
        Table(network.patch).play(lobby, 8 * [Entrant(network)], seed)
        assert all(seat.c.gold < 3 for seat in lobby.seats)


def test_a_duel_favours_the_stronger_network_on_either_side():
    strong, blank = fitted_network(load_patch()), Network(load_patch())
    assert set(duel(strong, blank, range(2))) == {(2.5, 6.5)}
    assert set(duel(blank, strong, range(2))) == {(6.5, 2.5)}

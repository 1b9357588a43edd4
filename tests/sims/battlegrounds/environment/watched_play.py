"""Plays lobbies through every part of the engine. The sanitizer test runs it as a program."""

import sys
from itertools import product

from arenalab.sims.battlegrounds.engine.lobby import Lobby
from arenalab.sims.battlegrounds.environment.scenario import BOTS, SCENARIOS
from arenalab.sims.battlegrounds.players.search import SEARCHES
from arenalab.sims.battlegrounds.players.search.policy import SearchPolicy
from tests.sims.battlegrounds.engine.random_fights import fight_at_random
from tests.sims.battlegrounds.engine.random_play import RandomPlayer, wild_lobby


def play_at_random(games):
    for seed in range(games):
        RandomPlayer(seed).play_game(Lobby(seed, seats=8 if seed % 2 else 1 + seed // 2 % 8))
    for seed in range(20 * games):
        RandomPlayer(seed).play_game(wild_lobby(seed))


def play_with_every_search_and_bot(games):
    for search, scenario, field in product(SEARCHES.values(), SCENARIOS.values(), BOTS):
        simulator = scenario.model_copy(update={"field": field}).open(games)
        policy = SearchPolicy(search(battles=1000), simulator)
        observations = simulator.reset(range(games), range(games))
        while observations.running.any():
            observations = simulator.step(policy(observations)).observations


if __name__ == "__main__":
    games = int(sys.argv[1])
    play_at_random(games)
    fight_at_random(10 * games)
    play_with_every_search_and_bot(games // 20)
    print(f"played {games} lobbies")

"""Positions and whole episodes for the tests of players."""

import json

from arenalab.sims import rollout
from arenalab.sims.battlegrounds.engine.lobby import Bot, Lobby
from arenalab.sims.battlegrounds.environment.scenario import BOTS
from arenalab.sims.battlegrounds.players.search.policy import SearchPolicy


def midgame(seed, turn):
    """Seat 0 of a lobby of experts as a turn begins. It has the health to get there."""
    lobby = Lobby(seed)
    while lobby.turn < turn:
        for seat in lobby.seats:
            seat.play_turn_as(Bot.EXPERT)
        lobby.seats[0].c.health = 40
        lobby.finish_round()
    return lobby.seats[0]


def episodes(scenario, player, games, size=8, wrap=lambda policy: policy):
    """The summary of each seed's episode. `player` is a bot's name or a search's settings."""
    rows = []
    with scenario.open(size) as simulator:
        policy = (
            simulator.scripted_policy(player) if player in BOTS else SearchPolicy(player, simulator)
        )
        rollout.play(
            simulator, wrap(policy), range(games), lambda e: rows.extend(e.summaries.to_pylist())
        )
    rows.sort(key=lambda row: row["seed"])
    return [row | {"details": json.loads(row["details"])} for row in rows]


def mean_place(rows):
    return sum(row["details"]["place"] for row in rows) / len(rows)


def turn_rate(rows, key):
    rates = [turn[key] for row in rows for turn in row["details"]["turns"]]
    return sum(rates) / len(rates)

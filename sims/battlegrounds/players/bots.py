"""The bots, outside the environment: at any seat of any lobby."""

from collections.abc import Callable, Sequence

from arenalab.sims.battlegrounds.engine.lobby import Action, Bot, Kind, Lobby, Seat

Player = Callable[[Seat], Action]
"""Gives the next move of a seat that has not ended its turn."""


def greedy_action(seat: Seat) -> Action:
    return seat.bot_action(Bot.GREEDY)


def expert_action(seat: Seat) -> Action:
    return seat.bot_action(Bot.EXPERT)


def play_turn(player: Player, seat: Seat) -> list[Action]:
    """Play a seat's turn to its end, and return the moves."""
    moves = []
    while not seat.ready:
        moves.append(Action(Kind.END_TURN) if seat.must_end_turn else player(seat))
        seat.apply(moves[-1])
    return moves


def play_lobby(bots: Sequence[str], seed: int) -> Lobby:
    """A whole game with one of these bots in each seat."""
    lobby = Lobby(seed, seats=len(bots))
    lobby.play_out([Bot[bot.upper()] for bot in bots], seed)
    return lobby

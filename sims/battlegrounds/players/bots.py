"""The bots, outside the environment: at any seat of any lobby."""

from collections.abc import Sequence

from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, Lobby, Seat
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.ratings import compile_lore
from arenalab.sims.battlegrounds.environment.scenario import BOTS


def read_action(action: CData) -> Action:
    return Action(Kind(action.kind), action.source, action.position, action.target)


def greedy_action(seat: Seat) -> Action:
    """For a seat that has not ended its turn."""
    return _ask(seat, lib.BOT_GREEDY)


def expert_action(seat: Seat) -> Action:
    """For a seat that has not ended its turn."""
    return _ask(seat, lib.BOT_EXPERT)


def play_bot_turn(seat: Seat, bot: str, seed: int = 0) -> None:
    """Play the rest of the seat's turn. Only `random` uses the seed."""
    lobby, dice = seat.lobby, ffi.new("Rng *", [seed])
    lib.bg_play_bot_turn(lobby.c, seat.index, compile_lore(lobby.patch), BOTS.index(bot), dice)


def play_lobby(bots: Sequence[str], seed: int) -> Lobby:
    """A whole game with one of these bots in each seat."""
    lobby = Lobby(seed, seats=len(bots))
    lib.bg_play_lobby(lobby.c, compile_lore(lobby.patch), [BOTS.index(bot) for bot in bots], seed)
    return lobby


def _ask(seat: Seat, bot: int) -> Action:
    lobby = seat.lobby
    return read_action(lib.bg_bot_action(lobby.c, seat.index, compile_lore(lobby.patch), bot))

"""Whole lobbies in C, with a value network or a bot in each seat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.lobby import Bot, Lobby
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.ratings import compile_ratings
from arenalab.sims.battlegrounds.engine.value.network import INPUTS_REVISION, Network
from arenalab.sims.seeds import named_seed

EXAMPLE = np.dtype(
    [
        ("seat", "<i2", lib.SEAT_INPUTS),
        ("minions", "<i2", (lib.MAX_BOARD, lib.MINION_INPUTS)),
        ("board", "<i2", lib.MAX_BOARD),
        ("card_count", "<i2"),
        ("card_rows", "<i2", lib.MAX_CARD_INPUTS),
        ("card_values", "<i2", lib.MAX_CARD_INPUTS),
        *((name, "<f4") for name in ("adjustment", "score", "death", "victory")),
        *((name, "<i2") for name in ("players", "turn", "health", "ended")),
    ]
)
"""`Example` of `csrc/include/self_play.h`, which explains the fields."""

STORED_EXAMPLE = np.dtype(
    {"names": ["inputs"], "formats": [f"V{ffi.sizeof('Inputs')}"], "itemsize": EXAMPLE.itemsize}
)
"""The same memory, with all of the network's inputs as one field."""


def examples_version(patch: Patch) -> str:
    """Stored examples can be read only where this is as it was when they were made."""
    return f"{named_seed(INPUTS_REVISION, EXAMPLE, *(card.id for card in patch.cards)):016x}"


class Entrant(NamedTuple):
    """Who plays one seat. With a network, the bot plays only the turns before `first_turn`."""

    network: Network | None = None
    bot: Bot = Bot.EXPERT
    first_turn: int = 0
    health: int = 0
    """Unless 0, the most that the seat has when the network takes over."""
    learning: bool = False
    """Whether it explores, and leaves examples."""
    is_dealt: bool = False
    """Whether a learner's hero is drawn at random."""
    tier_bias: float = 0
    """What a learner adds to the logit of an upgrade."""
    power_bias: float = 0
    """What a learner adds to the logit of using its hero power."""
    card_bias: float = 0
    """The most that a learner adds to a logit for a card on its board."""
    tribe_bias: float = 0
    """What a learner adds to a logit for each minion of its `tribe` on its board."""
    tribe: int = 0
    build_turn: int = 0
    """Unless 0, the turn on which its warband is rebuilt around its `tribe`, or around none."""


class Table:
    """Plays one lobby after another. A network takes the step that it values most."""

    def __init__(
        self, patch: Patch, noise: float = 0, random_steps: float = 0, warbands: CData = ffi.NULL
    ) -> None:
        """`SelfPlay` in `csrc/include/self_play.h` explains the arguments."""
        self._examples = np.zeros((lib.MAX_SEATS, lib.MAX_GAME_EXAMPLES), EXAMPLE)
        self._c = ffi.new("SelfPlay *", {"noise": noise, "random_steps": random_steps})
        self._c.ratings, self._c.warbands = compile_ratings(patch), warbands
        self._c.examples = ffi.cast("Example *", self._examples.ctypes.data)

    def play(self, lobby: Lobby, entrants: Sequence[Entrant], seed: int) -> list[NDArray[np.void]]:
        """Play the lobby to its end. Returns each seat's examples, which the next call reuses."""
        for seat, entrant in zip(lobby.seats, entrants, strict=True):
            network = entrant.network.c if entrant.network else ffi.NULL
            self._c.entrants[seat.index] = (network, *entrant[1:])
        lib.bg_self_play(lobby.c, self._c, seed)
        return [self._examples[seat, : self._c.counts[seat]] for seat in range(len(entrants))]

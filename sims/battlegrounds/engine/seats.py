"""A lobby whose seats are all played in the environment's action ids."""

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.lobby import Lobby
from arenalab.sims.battlegrounds.engine.native import ffi, lib
from arenalab.sims.simulator import EncodedObservations


class SeatedLobby:
    """Holds each seat's unfinished move."""

    def __init__(
        self, lobby: Lobby, action_ids: NDArray[np.int32], feature_ids: NDArray[np.int32]
    ) -> None:
        self.lobby = lobby
        self._tables = {
            "action_ids": ffi.from_buffer("int32_t[]", action_ids),
            "feature_ids": ffi.from_buffer("int32_t[]", feature_ids),
        }
        self._setup = ffi.new("Setup *", {"patch": lobby.patch.c} | self._tables)
        self._unfinished = ffi.new("UnfinishedMove[]", lib.MAX_SEATS)

    @property
    def starting_health(self) -> int:
        return int(self.lobby.patch.c.starting_health)

    def observe(self, seat: int) -> EncodedObservations:
        features = np.zeros(lib.MAX_FEATURES, np.int32)
        values = np.zeros(lib.MAX_FEATURES, np.float32)
        legal = np.full(lib.MAX_LEGAL, -1, np.int32)
        lib.bg_observe_seat(
            self._setup,
            self.lobby.c,
            seat,
            self._unfinished + seat,
            ffi.from_buffer("int32_t[]", features),
            ffi.from_buffer("float[]", values),
            ffi.from_buffer("int32_t[]", legal),
        )
        return EncodedObservations(features, values, legal)

    def step(self, seat: int, action: int) -> None:
        lib.bg_step_seat(self._setup, self.lobby.c, seat, self._unfinished + seat, action)

    def finish_round(self) -> None:
        """Fight the battles, and begin the next turn."""
        self.lobby.finish_round()
        self._unfinished = ffi.new("UnfinishedMove[]", lib.MAX_SEATS)

"""Turns views into the arrays that a player is shown."""

import numpy as np

from arenalab.sims.nethack.actions import Actions
from arenalab.sims.nethack.features import Features
from arenalab.sims.nethack.native import functions
from arenalab.sims.nethack.wire import HEADERS
from arenalab.sims.simulator import EncodedObservations

_INTEGERS, _FLOATS = HEADERS.typeof("int32_t[]"), HEADERS.typeof("float[]")


class Encoder:
    """The work is done in nethack_patch/arena/encode.c."""

    def __init__(self, features: Features, actions: Actions) -> None:
        self._features, self._actions = features, actions
        self._encode = functions().arena_encode

    def encode(self, views: bytes, count: int) -> EncodedObservations:
        """A row for each of the first `count` views. Legal actions ascend, padded with -1."""
        ids = np.empty((count, self._features.width), np.int32)
        values = np.empty((count, self._features.width), np.float32)
        legal = np.empty((count, self._actions.max_legal), np.int32)
        self._encode(
            self._features.tables.pointer,
            self._actions.tables.pointer,
            views,
            count,
            HEADERS.from_buffer(_INTEGERS, ids),
            HEADERS.from_buffer(_FLOATS, values),
            HEADERS.from_buffer(_INTEGERS, legal),
        )
        return EncodedObservations(ids, values, legal)

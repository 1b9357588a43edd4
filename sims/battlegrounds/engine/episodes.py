"""A batch of the environment's games. `csrc/include/episode.h` explains words and facts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine.battle import Tally, read_tally
from arenalab.sims.battlegrounds.engine.lobby import Action, Bot, Lobby, Seat
from arenalab.sims.battlegrounds.engine.native import CData, constants, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.ratings import compile_ratings
from arenalab.sims.simulator import EncodedObservations, Flags, Integers

VERBS, FACTS, GAUGES = constants("VERB_"), constants("FACT_"), constants("GAUGE_")

_C_TYPES = {"int64": "int64_t[]", "int32": "int32_t[]", "float32": "float[]", "bool": "bool[]"}


class EpisodeBatch:
    """The player is seat 0 of each slot's lobby. `settings` are fields of the C `Setup`."""

    def __init__(
        self,
        patch: Patch,
        size: int,
        action_ids: NDArray[np.int32],
        feature_ids: NDArray[np.int32],
        **settings: float,
    ) -> None:
        self._patch = patch
        self._tables = {"action_ids": _at(action_ids), "feature_ids": _at(feature_ids)}
        cards = {"patch": patch.c, "ratings": compile_ratings(patch)}
        self._setup = ffi.new("Setup *", cards | self._tables | settings)
        self.c: CData = ffi.new("Episode[]", size)

    def start(self, slots: Integers, seeds: Integers) -> None:
        lib.bg_start_episodes(*self._arguments(slots), _at(seeds))

    def step(self, slots: Integers, actions: Integers) -> tuple[NDArray[np.float32], Flags]:
        """The rewards, and which of these episodes are over."""
        rewards, over = np.zeros(len(slots), np.float32), np.zeros(len(slots), np.bool_)
        lib.bg_step_episodes(*self._arguments(slots), _at(actions), _at(rewards), _at(over))
        return rewards, over

    def observe(self, slots: Integers) -> EncodedObservations:
        seen = EncodedObservations(
            features=np.zeros((len(slots), lib.MAX_FEATURES), np.int32),
            values=np.zeros((len(slots), lib.MAX_FEATURES), np.float32),
            legal=np.full((len(slots), lib.MAX_LEGAL), -1, np.int32),
        )
        if not lib.bg_observe_episodes(*self._arguments(slots), *map(_at, seen)):
            limits = f"{lib.MAX_FEATURES} features or {lib.MAX_LEGAL} legal actions"
            raise RuntimeError(f"An observation does not fit in {limits}.")
        return seen

    def bot_actions(self, slots: Integers, bot: Bot) -> Integers:
        actions = np.zeros(len(slots), np.int64)
        lib.bg_ask_bot(*self._arguments(slots), bot, _at(actions))
        return actions

    def next_action(self, slot: int, move: Action) -> int:
        """The action id that goes on with this move, or the first legal one if none can."""
        return int(lib.bg_next_word(self._setup, self.c + slot, move))

    def unfinished_move(self, slot: int) -> list[int]:
        """The action ids of the move so far."""
        phrase = self.c[slot].unfinished.phrase
        return [self._setup.action_ids[word] for word in phrase.words[0 : phrase.length]]

    def seat(self, slot: int) -> Seat:
        """The player's seat in a copy of the slot's lobby."""
        return Seat(Lobby.around(self._patch, ffi.new("Lobby *", self.c[slot].lobby)), 0)

    def is_over(self, slot: int) -> bool:
        return bool(self.c[slot].over)

    def turn_results(self, slot: int) -> list[tuple[int, Tally]]:
        """The tier and the odds of each of the six scripted turns."""
        return list(zip(self.c[slot].tiers, map(read_tally, self.c[slot].odds), strict=True))

    def save(self, slot: int) -> bytes:
        portable = ffi.new("Episode *", self.c[slot])
        portable.lobby.patch = ffi.NULL
        return bytes(ffi.buffer(portable))

    def load(self, slot: int, saved: bytes) -> None:
        if len(saved) != ffi.sizeof("Episode"):
            raise InputError("This copy of an episode is cut short or has grown.")
        ffi.memmove(ffi.addressof(self.c[slot]), saved, len(saved))
        self.c[slot].lobby.patch = self._patch.c

    def _arguments(self, slots: Integers) -> tuple[CData, CData, CData, int]:
        return self._setup, self.c, _at(slots % len(self.c)), len(slots)


def _at(array: NDArray[Any]) -> CData:
    return ffi.from_buffer(_C_TYPES[array.dtype.name], array)

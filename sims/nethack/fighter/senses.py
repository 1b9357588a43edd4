"""The C encoder, fed with observations of NLE."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.nethack.fighter.native import HEADER, functions
from arenalab.sims.nethack.fighter.observation import Observation, Spell, Square

_PACK = ("inv_letters", "inv_oclasses", "inv_strs")
_TERRAIN_GLYPHS = {
    "a doorway": 2371,
    "an open door": 2372,
    "a staircase up": 2382,
    "a staircase down": 2383,
    "an altar": 2386,
    "a grave": 2387,
    "a fountain": 2390,
}


class Percept(NamedTuple):
    """What a policy is shown, as in the scenario `dungeon`."""

    values: NDArray[np.float32]
    """Of every feature, in the order of their ids."""
    legal: NDArray[np.int32]
    expert: int
    baseline: int
    engaged: bool


class Keystrokes(NamedTuple):
    """A command's key, and its item and its direction, or 0."""

    key: int
    letter: int
    direction: int

    def answer(self, question: str) -> int:
        """The key for a question that the game asks during this command."""
        return int(functions().fighter_answer(self, question.encode("latin-1")))


class Senses:
    """The encoder's memory of one game."""

    def __init__(self) -> None:
        self._native = functions()
        self._memory, self._scratch = (HEADER.new("struct fighter *") for _ in range(2))
        self._sight, self._percept = HEADER.new("struct sight *"), HEADER.new("struct percept *")
        self._pack: object = None
        self._native.fighter_reset(self._memory, 0)

    def forbid(self, key: int) -> None:
        """No action that begins with this key is legal from now on."""
        self._native.fighter_forbid(self._memory, key)

    def may_be_peaceful(self, glyph: int) -> bool:
        """Whether only a look can tell the attitude of the monster of this glyph."""
        return bool(self._native.fighter_may_be_peaceful(glyph))

    def recall(self, seen: Observation, underfoot: str = "") -> None:
        """Learn the terrain, and notice a prayer. `underfoot` is the answer to the key `:`."""
        self._show_map(seen, seen.message)
        for words, glyph in _TERRAIN_GLYPHS.items():
            if f"There is {words}" in underfoot:
                self._sight.glyphs[seen.hero[1]][seen.hero[0]] = glyph
        self._native.fighter_recall(self._memory, self._sight)

    def see(
        self,
        seen: Observation,
        messages: str,
        peaceful: Collection[Square],
        spells: Sequence[Spell],
        on_elbereth: bool,
    ) -> Percept:
        """Encode a position. It leaves no trace in the memory until `keep` is called."""
        sight, percept, native = self._sight, self._percept, self._native
        self._show_map(seen, messages)
        self._show_pack(seen, spells[: native.MAX_SPELLS])
        squares = list(peaceful)[: native.MAX_PEACEFUL]
        sight.peaceful, sight.peaceful_count = squares, len(squares)
        sight.on_elbereth = on_elbereth
        self._scratch[0] = self._memory[0]
        native.fighter_see(self._scratch, sight, percept)
        values = np.frombuffer(HEADER.buffer(percept.values), np.int8)
        return Percept(
            np.divide(values, native.FEATURE_UNIT, dtype=np.float32),
            np.frombuffer(HEADER.buffer(percept.legal), np.int16).astype(np.int32),
            percept.expert,
            percept.baseline,
            bool(percept.engaged),
        )

    def keep(self) -> None:
        """Remember the position that was last encoded."""
        self._memory, self._scratch = self._scratch, self._memory

    def act(self, action: int) -> Keystrokes:
        """Take a legal action of the position that was last kept."""
        keys = self._native.fighter_act(self._memory, action)
        return Keystrokes(keys.key, keys.letter, keys.direction)

    def _show_map(self, seen: Observation, messages: str) -> None:
        sight = self._sight
        HEADER.buffer(sight.glyphs)[:] = seen.glyphs.astype(np.int16, copy=False).tobytes()
        HEADER.buffer(sight.blstats)[:] = seen.arrays["blstats"].astype(np.int32).tobytes()
        sight.blstats[0:2] = seen.hero
        sight.messages = messages.encode("latin-1")[1 - self._native.MESSAGES_SIZE :]

    def _show_pack(self, seen: Observation, spells: Sequence[Spell]) -> None:
        sight = self._sight
        pack = {
            key: seen.arrays[key].astype(np.uint8).tobytes() for key in _PACK if seen.has_screen
        }
        if (pack, spells) == self._pack:
            return
        self._pack = pack, spells
        for key, lines in pack.items():
            HEADER.buffer(getattr(sight, key))[:] = lines
        sight.spells = [
            (s.letter.encode(), s.failure, s.name.encode()[:21] + b"\0") for s in spells
        ]
        sight.spell_count = len(spells)
        sight.pack_version = (sight.pack_version + 1) % 2**15

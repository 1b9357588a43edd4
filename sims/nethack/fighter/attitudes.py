"""Which monsters are peaceful. A glyph does not show it, so the answer of each look is kept."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arenalab.sims.nethack.fighter.observation import Observation, Square

_PET_GLYPHS = 381
"""The glyphs of monsters that are not tame come before this one."""
_STRIDE = 3
"""Squares by which a monster may have moved and still be taken for the same."""


class _Known(NamedTuple):
    glyph: int
    is_peaceful: bool


class Attitudes:
    """Follows the monsters that were looked at, for as long as there is no doubt which is which."""

    def __init__(self, may_be_peaceful: Callable[[int], bool]) -> None:
        self._may_be_peaceful = may_be_peaceful
        self._known: dict[Square, _Known] = {}
        self._health = 0

    @property
    def peaceful(self) -> list[Square]:
        """The squares of the monsters that are known to be."""
        return [square for square, known in self._known.items() if known.is_peaceful]

    def follow(self, seen: Observation, messages: str) -> list[Square]:
        """Move on to a new position. Returns the monsters that need a look, the nearest first."""
        before, self._known = self._known, {}
        if seen.health < self._health or "angry" in messages or "anger" in messages:
            before = {square: known for square, known in before.items() if not known.is_peaceful}
        self._health = seen.health
        if seen.is_hallucinating:
            return []
        shown: dict[int, list[Square]] = {}
        for y, x in np.argwhere(seen.glyphs < _PET_GLYPHS).tolist():
            if (x, y) != seen.hero and self._may_be_peaceful(glyph := int(seen.glyphs[y, x])):
                shown.setdefault(glyph, []).append((x, y))

        doubtful = []
        for glyph, squares in shown.items():
            earlier = {square: known for square, known in before.items() if known.glyph == glyph}
            for square in squares:
                near = {known for old, known in earlier.items() if _apart(old, square) <= _STRIDE}
                if len(near) == 1 and len(squares) <= len(earlier):
                    self._known[square] = near.pop()
                else:
                    doubtful.append(square)
        return sorted(doubtful, key=lambda square: _apart(square, seen.hero))

    def learn(self, seen: Observation, square: Square, is_peaceful: bool) -> None:
        """Keep what a look has told."""
        self._known[square] = _Known(int(seen.glyphs[square[1], square[0]]), is_peaceful)


def _apart(one: Square, other: Square) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))

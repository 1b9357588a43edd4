"""Lays a fight's text out for pictures, so that the map stays in place from one to the next."""

from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_low
from textwrap import shorten, wrap

_COLUMNS, _MESSAGE_ROWS, _MAP_ROWS, _PACK_ROWS = 80, 3, 21, 10
_HALF = _COLUMNS // 2

SCREEN = _COLUMNS, _MESSAGE_ROWS + _MAP_ROWS + 2 + _PACK_ROWS
"""Columns and rows: the messages, the map, two status lines, and the pack in two columns."""

_NEAR_COLUMNS, _NEAR_MESSAGE_ROWS, _NEAR_ROWS = 40, 4, 11
CLOSE_UP = _NEAR_COLUMNS, _NEAR_MESSAGE_ROWS + _NEAR_ROWS + 2


def lay_out(text: str) -> str:
    """Of a pack that does not fit, the last items are only counted."""
    lines = text.splitlines()
    status = next((row for row, line in enumerate(lines) if line.startswith("Dlvl:")), None)
    if status is None:
        return text
    top = status - 1 - _MAP_ROWS
    messages = [""] * _MESSAGE_ROWS + wrap("  ".join(lines[:top]), _COLUMNS)
    pack = [shorten(line, _HALF - 1, placeholder="...") for line in lines[status + 1 :]]
    if len(pack) > 2 * _PACK_ROWS:
        pack[2 * _PACK_ROWS - 1 :] = [f"and {len(pack) - 2 * _PACK_ROWS + 1} more"]
    pairs = zip_longest(pack[:_PACK_ROWS], pack[_PACK_ROWS:], fillvalue="")
    rows = [f"{left:{_HALF}}{right}".rstrip() for left, right in pairs]
    return "\n".join([*messages[-_MESSAGE_ROWS:], *lines[top : status + 1], *rows])


def close_ups(screens: Sequence[str]) -> list[str]:
    """One fight's laid-out screens, cut down for a phone to the part of the map where it is."""
    parts = [screen.split("\n") for screen in screens]
    maps = [lines[_MESSAGE_ROWS : _MESSAGE_ROWS + _MAP_ROWS] for lines in parts]
    heroes = [
        (line.index("@"), y) for lines in maps for y, line in enumerate(lines) if "@" in line
    ] or [(_HALF, _MAP_ROWS // 2)]
    x, y = (median_low(axis) for axis in zip(*heroes, strict=True))
    left = min(max(x - _NEAR_COLUMNS // 2, 0), _COLUMNS - _NEAR_COLUMNS)
    top = min(max(y - _NEAR_ROWS // 2, 0), _MAP_ROWS - _NEAR_ROWS)

    def fitted(lines: list[str], rows: int) -> list[str]:
        return (wrap(" ".join(lines).strip(), _NEAR_COLUMNS) + [""] * rows)[:rows]

    return [
        "\n".join(
            fitted(lines[:_MESSAGE_ROWS], _NEAR_MESSAGE_ROWS)
            + [line[left : left + _NEAR_COLUMNS] for line in level[top : top + _NEAR_ROWS]]
            + fitted(lines[_MESSAGE_ROWS + _MAP_ROWS + 1 :][:1], 2)
        )
        for lines, level in zip(parts, maps, strict=True)
    ]

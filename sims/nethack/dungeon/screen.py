"""Lays a fight's text out for pictures, so that the map stays in place from one to the next."""

from itertools import zip_longest
from textwrap import shorten, wrap

_COLUMNS, _MESSAGE_ROWS, _MAP_ROWS, _PACK_ROWS = 80, 3, 21, 10
_HALF = _COLUMNS // 2

SCREEN = _COLUMNS, _MESSAGE_ROWS + _MAP_ROWS + 2 + _PACK_ROWS
"""Columns and rows: the messages, the map, two status lines, and the pack in two columns."""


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

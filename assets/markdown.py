"""Rows as a Markdown table, in which text stays text."""

import re
from collections.abc import Iterable, Sequence

_CELL_WIDTH = 40


def markdown_table(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Long cells are cut short."""
    lines = [map(_cell, columns), ["---"] * len(columns), *(map(_cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cell(value: object) -> str:
    text = f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)
    text = " ".join(text.split())
    text = text if len(text) <= _CELL_WIDTH else text[:_CELL_WIDTH] + "…"
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)  # every ASCII punctuation mark

"""The first rows of a table, as Markdown."""

import re
from collections.abc import Iterable
from pathlib import Path

import pyarrow.parquet as pq

from arenalab.warehouse.queries import parquet_files

_ROWS = 10
_CELL_WIDTH = 40


def markdown_preview(paths: Iterable[Path], table: str) -> str:
    """Up to ten of the table's rows from these files."""
    rows: list[dict[str, object]] = []
    for path in parquet_files(paths, table):
        with pq.ParquetFile(path) as file:
            if len(rows) < _ROWS and file.metadata.num_rows:
                rows += next(file.iter_batches(_ROWS - len(rows))).to_pylist()
    if not rows:
        return "No rows."
    lines = [map(_cell, rows[0]), ["---"] * len(rows[0]), *(map(_cell, r.values()) for r in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cell(value: object) -> str:
    text = f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)
    text = " ".join(text.split())
    text = text if len(text) <= _CELL_WIDTH else text[:_CELL_WIDTH] + "…"
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)  # every ASCII punctuation mark

"""Writing rows to standard output as a table, CSV or JSON."""

import csv
import json
import math
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

Rows = Iterable[Sequence[Any]]

_TABLE_ROWS = 1000
# A spreadsheet runs a cell that starts so, unless it is just a number.
_FORMULA = re.compile(r"(?![+-][\d.]+$)[=+\-@\t\r]")


def write_table(columns: Sequence[str], rows: Rows) -> None:
    """Aligned columns, for reading. Only the first rows of a long result are shown."""
    from tabulate import tabulate

    shown = list(islice(rows, _TABLE_ROWS + 1))
    header, *cells = ([_cell(value) for value in row] for row in (columns, *shown[:_TABLE_ROWS]))
    sides = [
        "right" if any(isinstance(value, int | float | Decimal) for value in column) else "left"
        for column in zip(*shown, strict=True)
    ]
    print(tabulate(cells, header, colalign=sides, disable_numparse=True, preserve_whitespace=True))
    if len(shown) > _TABLE_ROWS:
        print(f"Only {_TABLE_ROWS} rows are shown. --format csv gives all.", file=sys.stderr)


def write_csv(columns: Sequence[str], rows: Rows) -> None:
    """A header and every row. Text that a spreadsheet would run gains a leading apostrophe."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_csv_cell, columns))
    writer.writerows(map(_csv_cell, row) for row in rows)


def write_json(columns: Sequence[str], rows: Rows, json_columns: Collection[str]) -> None:
    """An array of objects, one a line. The text in `json_columns` is nested, not quoted."""
    print("[", end="")
    for number, row in enumerate(rows):
        record = {
            name: json.loads(value) if name in json_columns and value else _plain(value)
            for name, value in zip(columns, row, strict=True)
        }
        print(",\n" if number else "", json.dumps(record), sep="", end="")
    print("]")


def _cell(value: object) -> str:
    """Control characters are escaped, so that stored text cannot drive the terminal."""
    text = "NULL" if value is None else str(_rounded(value))
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _rounded(value: object) -> object:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, float):
        return round(value, 4) if abs(value) >= 0.01 else float(f"{value:.3g}")
    return value


def _csv_cell(value: object) -> object:
    if isinstance(value, list | dict):
        return json.dumps(_plain(value))
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _plain(value: object) -> object:
    """The value in JSON's own types, which have no NaN or infinity."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)

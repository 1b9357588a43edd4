"""What each table's rows must satisfy, as Great Expectations.

Types, required columns, keys, ranges and choices come from `sql/tables`. Rules that span lists or
rows are true-or-false columns of `sql/checks`, named by what they claim.
"""

import re
from collections.abc import Collection, Iterator
from typing import get_args

from great_expectations.expectations import (
    ExpectColumnValuesToBeBetween,
    ExpectColumnValuesToBeInSet,
)
from great_expectations.expectations.expectation import ColumnMapExpectation as Expectation

from arenalab.sims.games import GAMES
from arenalab.sims.seeds import Purpose
from arenalab.warehouse.tables.schema import Table

_CHOICES: dict[str, Collection[str]] = {"game": GAMES, "purpose": get_args(Purpose)}


def claim_expectation(claim: str) -> Expectation:
    """That the column of this name is true in every row."""
    return ExpectColumnValuesToBeInSet(column=claim, description=claim, value_set=[True])


def columns_checked(table: Table, columns: Collection[str]) -> list[str]:
    """Those of the columns that have a range or choices."""
    return [column for column in columns if column in _CHOICES or column in table.checks]


def column_expectations(table: Table, columns: Collection[str]) -> Iterator[Expectation]:
    """The ranges and choices of a frame with these columns. Each one's description is its name."""
    for column in columns:
        if column in _CHOICES:
            yield _one_of(column, _CHOICES[column])
    for column, condition in table.checks.items():
        match condition.split():
            case ["IN", *_]:
                yield _one_of(column, re.findall("'(.*?)'", condition))
            case [">=", low]:
                yield _between(column, f"{low} or more", float(low), None)
            case ["BETWEEN", low, "AND", high]:
                yield _between(column, f"{low} to {high}", float(low), float(high))
            case _:
                raise ValueError(f"{table.name}.{column}: a CHECK takes IN, >= or BETWEEN.")


def _one_of(column: str, choices: Collection[str]) -> Expectation:
    claim = f"{column} is one of {', '.join(choices)}"
    return ExpectColumnValuesToBeInSet(column=column, description=claim, value_set=list(choices))


def _between(column: str, words: str, low: float, high: float | None) -> Expectation:
    return ExpectColumnValuesToBeBetween(
        column=column, description=f"{column} is {words}", min_value=low, max_value=high
    )

"""The public call that compares a profile's policies."""

import os
import warnings
from collections.abc import Sequence
from datetime import date

from arenalab._errors import InputError
from arenalab.analysis.comparison.comparison import Comparison
from arenalab.analysis.comparison.runs import read_runs
from arenalab.warehouse.store import Warehouse


def compare(
    profile: str,
    scenario: str = "weapons",
    *,
    day: date | str | None = None,
    policies: Sequence[str] = (),
    field: str | None = None,
    home: str | os.PathLike[str] | None = None,
) -> Comparison:
    """A profile's policies in a scenario of either game, on the fights that they share.

    `day` is by default the newest, and `policies` all. In `"lobby"`, `field` is the bot in the
    other seats: by default the one that most policies met. What is left out is named in a warning.
    """
    try:
        day = date.fromisoformat(str(day)[:10]) if day else None
    except ValueError:
        raise InputError(f"day must be a date, as in 2026-03-01, not {day!r}.") from None
    policies = [policies] if isinstance(policies, str) else list(policies)
    comparison = Comparison(read_runs(Warehouse(home), profile, scenario, day, field, policies))
    for note in comparison.notes:
        warnings.warn(note, stacklevel=2)
    return comparison

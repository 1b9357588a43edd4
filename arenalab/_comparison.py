"""The public call that compares a profile's policies."""

import os
from datetime import date

from arenalab.analysis.nethack import comparison
from arenalab.warehouse.store import Warehouse


def compare(
    profile: str,
    scenario: str = "weapons",
    *,
    day: date | None = None,
    home: str | os.PathLike[str] | None = None,
) -> comparison.Comparison:
    """The IQM of each policy's normalised scores in a NetHack scenario, on the newest day."""
    return comparison.compare(Warehouse(home), profile, scenario, day)

"""Telling when the disk is full, or soon will be."""

import shutil
from collections import Counter
from pathlib import Path

from arenalab.warehouse.ledger.integrity import table_of
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.schema import expiring_tables

FULL_BYTES = 4_000_000
"""A disk with less free is full: a run's first batch and its history would not fit."""

_SAMPLED_NIGHTS = 7
_WARNING_NIGHTS = 28
_ADVICE = "`arenalab clean --keep-step-days 7` frees space, and keeps every result and model."


def shortage(home: Path) -> str | None:
    """What to tell the user, if the home's disk is full. Nothing is written."""
    if home.exists() and shutil.disk_usage(home).free < FULL_BYTES:
        return f"No space is left on the disk of {home}. {_ADVICE}"
    return None


def forecast(store: Warehouse, keep_step_days: int | None = None) -> str | None:
    """A warning, if four weeks of nights like the last would fill the disk.

    It is given once for each week's worth of space that is left.
    """
    ledger, sizes = store.ledger(), Counter[bool]()
    nights = ledger.nights()
    recent, dropped = nights[-_SAMPLED_NIGHTS:], expiring_tables()
    for file in {f for day in recent for batch in ledger.find(day=day) for f in batch.files}:
        sizes[table_of(file) in dropped] += (store.home / file).stat().st_size // len(recent)
    # Steps outlast keep_step_days by the night that is running and by the day of grace.
    growing = max(0, keep_step_days + 2 - len(nights)) if keep_step_days else _WARNING_NIGHTS
    free, marker = shutil.disk_usage(store.home).free, store.home / "disk_warning"
    left = sum(
        count * sizes[False] + min(count, growing) * sizes[True] < free
        for count in range(1, _WARNING_NIGHTS + 1)
    )
    if left == _WARNING_NIGHTS:
        marker.unlink(missing_ok=True)
        return None
    if marker.exists() and marker.read_text(encoding="utf-8") == str(left // 7):
        return None
    marker.write_text(str(left // 7), encoding="utf-8")
    return (
        f"The disk of {store.home} has room for about {left} more nights: {free / 1e6:,.0f} MB is "
        f"free, and a night stores {sizes.total() / 1e6:,.0f} MB. {_ADVICE} "
        "keep_step_days in settings.toml does so at each run."
    )

"""How a run is named in Dagster: its day, profile and seed, as in `2026-03-01 quick seed 0`."""

import re
from contextlib import suppress
from datetime import date

from arenalab._errors import InputError
from arenalab.experiments.home_settings import FIRST_DAY, HomeSettings
from arenalab.warehouse.ledger.batches import Partition

_MAX_SEED = 2**31 - 1


def partition_key(partition: Partition) -> str:
    """The partition's one name."""
    return f"{partition.day} {partition.profile} seed {partition.run_seed}"


def parse_key(key: str) -> Partition:
    """Undo `partition_key`. Another spelling is refused, as it would get a status of its own."""
    partition = None
    if match := re.fullmatch(r"(\S+) (.+) seed (\S+)", key):
        with suppress(ValueError):
            day, seed = date.fromisoformat(match[1]), int(match[3])
            partition = Partition(day=day, profile=match[2], run_seed=seed)
    if partition is None or partition_key(partition) != key:
        raise InputError(
            f'The partition "{key}" does not name a day, a profile and a seed, as '
            f'"{HomeSettings.read().today()} quick seed 0" does.'
        )
    check_day(partition.day, "The day")
    check_seed(partition.run_seed)
    return partition


def check_day(day: date, place: str) -> None:
    """Refuse a day that cannot be run."""
    today = HomeSettings.read().today()
    if not FIRST_DAY <= day <= today:
        raise InputError(f"{place} {day} is not from {FIRST_DAY} through today, {today}.")


def check_seed(seed: int) -> None:
    """Refuse a run seed that the command line refuses."""
    if not 0 <= seed <= _MAX_SEED:
        raise InputError(f'The seed "{seed}" is not a whole number from 0 to {_MAX_SEED}.')

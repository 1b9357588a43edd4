"""How a run is named in Dagster: its profile, day and seed, as in `quick/2026-03-01/0`.

The UI's dialog refuses a space or "..." in a name, and shows about seven letters of each end. In
this order those are the profile, and the month, day and seed.
"""

import re
from contextlib import suppress
from datetime import date

from arenalab._errors import InputError
from arenalab.experiments.home_settings import FIRST_DAY, HomeSettings
from arenalab.warehouse.ledger.batches import Partition

_MAX_SEED = 2**31 - 1
_DAY = r"\d{4}-?\d\d-?\d\d"


def partition_key(partition: Partition) -> str:
    """The partition's one name. No profile's name has a "+" or a "~" of its own."""
    profile = partition.profile.replace(" ", "+").replace("..", ".~")
    return f"{profile}/{partition.day}/{partition.run_seed}"


def in_words(partition: Partition) -> str:
    """The partition as a message names it."""
    return f"{partition.day} {partition.profile} seed {partition.run_seed}"


def read_key(key: str) -> Partition | None:
    """Undo `partition_key`. Another spelling names none, as it would get a status of its own."""
    with suppress(ValueError):
        profile, day, seed = key.replace("+", " ").replace("~", ".").split("/")
        partition = Partition(day=date.fromisoformat(day), profile=profile, run_seed=int(seed))
        if profile and partition_key(partition) == key:
            return partition
    return None


def parse_key(key: str) -> Partition:
    """The partition of a name that somebody typed, if it can be run."""
    if (partition := read_key(key)) is None:
        raise InputError(
            f'"{key}" is not of the form PROFILE/DAY/SEED. Did you mean "{_likely_key(key)}"?'
        )
    check_day(partition.day, "The day")
    check_seed(partition.run_seed)
    return partition


def _likely_key(typed: str) -> str:
    """From whichever of the three parts it has, in any order."""
    day = HomeSettings.read().today()
    if found := re.search(_DAY, typed):
        with suppress(ValueError):
            day = date.fromisoformat(found[0])
    words = re.findall(r"[^\W_]+", re.sub(rf"{_DAY}|seed", " ", typed))
    seed = next((int(word[:10]) for word in reversed(words) if word.isdecimal()), 0)
    profile = "_".join(word for word in words if not word.isdecimal()) or "quick"
    return partition_key(Partition(day=day, profile=profile, run_seed=seed))


def check_day(day: date, place: str) -> None:
    """Refuse a day that cannot be run."""
    today = HomeSettings.read().today()
    if not FIRST_DAY <= day <= today:
        raise InputError(f"{place} {day} is not from {FIRST_DAY} through today, {today}.")


def check_seed(seed: int) -> None:
    """Refuse a run seed that the command line refuses."""
    if not 0 <= seed <= _MAX_SEED:
        raise InputError(f'The seed "{seed}" is not a whole number from 0 to {_MAX_SEED}.')

"""Time zones by their IANA names, which are the only ones that Dagster's schedule takes."""

import os
import time
from contextlib import suppress
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from tzlocal import get_localzone_name

from arenalab._errors import InputError, did_you_mean

_DAY_SECONDS = 86_400


@cache
def _zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"} | {"UTC"})


def known_zone(name: str) -> str:
    """The name, if a zone has it."""
    if name not in _zones():
        raise ValueError(f'there is no time zone "{name}".{did_you_mean(name, _zones())}')
    return name


def local_zone() -> str:
    """The zone whose clock is this machine's for the next year, as `TZ=JST-9` names none."""
    now = int(time.time())
    days = {t: time.localtime(t) for t in range(now, now + 366 * _DAY_SECONDS, _DAY_SECONDS)}

    def agrees(name: str) -> bool:
        clocks = (datetime.fromtimestamp(t, ZoneInfo(name)).timetuple()[:5] for t in days)
        return all(there == here[:5] for there, here in zip(clocks, days.values(), strict=True))

    with suppress(ZoneInfoNotFoundError):
        if (name := get_localzone_name() or "UTC") in _zones() and agrees(name):
            return name
    # A fixed offset comes first, as no government can change it.
    for name in sorted(_zones(), key=lambda name: (not name.startswith("Etc/GMT"), name)):
        if agrees(name):
            return name
    raise InputError(
        f"No time zone has this machine's clock (TZ={os.environ.get('TZ', '')}). "
        'Name one in settings.toml, as in time_zone = "Asia/Tokyo".'
    )

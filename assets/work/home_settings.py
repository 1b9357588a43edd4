"""`settings.toml` in the home folder: the choices that belong to an installation."""

from datetime import date, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import Field, field_validator
from tzlocal import get_localzone_name

from sims.errors import did_you_mean
from sims.settings import Settings
from sims.text_files import read_toml
from warehouse.home import find_home

FIRST_DAY = date(2026, 1, 1)


def _local_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except ZoneInfoNotFoundError:
        return "UTC"


class HomeSettings(Settings):
    """Every key is optional, and so is the file."""

    profile: str = "quick"
    """The profile of a run that names none: a built-in name, or a file's full path."""
    time_zone: str = Field(default_factory=_local_zone)
    """Where days begin and end, such as `Europe/Paris`. By default, this machine's."""

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        if name not in (zones := available_timezones() | {"UTC"}):
            raise ValueError(f'there is no time zone "{name}".{did_you_mean(name, zones)}')
        return name

    @classmethod
    def read(cls) -> "HomeSettings":
        """The settings of the present home."""
        path = find_home() / "settings.toml"
        return cls.parse(read_toml(path), str(path)) if path.exists() else cls()

    def today(self) -> date:
        """The latest partition."""
        return datetime.now(ZoneInfo(self.time_zone)).date()

"""`settings.toml` in the home folder: the choices that belong to an installation."""

from datetime import date, datetime
from datetime import time as clock_time
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import Field, field_validator
from tzlocal import get_localzone_name

from arenalab._errors import did_you_mean
from arenalab._settings import Settings
from arenalab._text_files import read_toml
from arenalab.warehouse.home import find_home

FIRST_DAY = date(2026, 1, 1)


def _local_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except ZoneInfoNotFoundError:
        return "UTC"


class Nightly(Settings):
    """The schedule, which fires while `arenalab ui` is running."""

    enabled: bool = False
    """Whether it starts switched on. The switch in the UI, once used, overrides this."""
    time: clock_time = clock_time(2)
    """In `time_zone`, as in `"02:00"`."""
    profile: str = "full"
    seed: int = Field(default=0, ge=0, lt=2**31)
    catch_up: int = Field(default=2, ge=0)
    """After a pause, the last night due always runs. So many missed ones before it run first."""


class Notify(Settings):
    """Whom to tell of a night that failed or was missed."""

    command: str = ""
    """A shell command, which is given the message on its standard input."""
    url: str = ""
    """An Apprise URL."""


class HomeSettings(Settings):
    """Every key is optional, and so is the file."""

    profile: str = "quick"
    """The profile of a run that names none: a built-in name, or a file's full path."""
    time_zone: str = Field(default_factory=_local_zone)
    """Where days begin and end, such as `Europe/Paris`. By default, this machine's."""
    cluster: str = ""
    """The address of a dask scheduler to play and evaluate on. By default, this machine's cores."""
    keep_step_days: int | None = Field(default=None, ge=1, le=36_500)
    """Keep the `steps` of only so many nights, and models' lineage. By default, keep all."""
    stall_minutes: float = Field(default=60, gt=0)
    """An asset fails once none of its tasks has made progress for this long."""
    nightly: Nightly = Nightly()
    notify: Notify = Notify()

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

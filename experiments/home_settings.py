"""`settings.toml` in the home folder: the choices that belong to an installation."""

import re
from contextlib import suppress
from datetime import date, datetime
from datetime import time as clock_time
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from arenalab._errors import InputError, did_you_mean
from arenalab._settings import Settings
from arenalab._text_files import read_toml
from arenalab.experiments.time_zones import known_zone, local_zone
from arenalab.warehouse.home import find_home

FIRST_DAY = date(2026, 1, 1)

_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M%p", "%I%p")
_URL = re.compile(r"\S*:/+\S+|\S+:\S+@\S+")


def _time_of_day(given: Any) -> clock_time:
    if isinstance(given, clock_time):
        return given
    for form in _CLOCKS if isinstance(given, str) else ():
        with suppress(ValueError):
            return datetime.strptime("".join(given.split()), form).time()
    raise ValueError(
        f'{given!r} is not a time of day in quotes, as "02:30" is. Its zone is the key time_zone.'
    )


def _existing_profile(source: str) -> str:
    """A file's path is made whole, as the UI's runs have another working directory."""
    built_in = [file.stem for file in Path(__file__).with_name("profiles").glob("*.toml")]
    if source in built_in:
        return source
    if (path := find_home() / Path(source).expanduser()).is_file():
        return str(path)
    hint = did_you_mean(source, built_in) or " Give a file's full path, or its path from the home."
    raise ValueError(f'"{source}" is neither a profile nor a file.{hint}')


def _secret(given: Any) -> str:
    if not isinstance(given, str):
        raise ValueError("give one piece of text, in quotes.")
    return given


_Profile = Annotated[str, AfterValidator(_existing_profile)]
_Secret = Annotated[str, BeforeValidator(_secret), Field(repr=False)]


class Nightly(Settings):
    """The schedule, which fires while `arenalab ui` is running."""

    enabled: bool = False
    """Whether it starts switched on. The switch in the UI, once used, overrides this."""
    time: Annotated[clock_time, BeforeValidator(_time_of_day)] = clock_time(2)
    """In `time_zone`, as in `"02:00"`."""
    profile: _Profile = "climb"
    """What each night runs: a built-in name, or a file's path from the home."""
    seed: int = Field(default=0, ge=0, lt=2**31)
    """The run seed of each night."""
    catch_up: int = Field(default=2, ge=0)
    """After a pause, the last night due always runs. So many missed ones before it run first."""


class Notify(Settings):
    """Whom to tell of a night that failed or was missed, and of a disk that is filling up."""

    command: _Secret = ""
    """A shell command, which is given the message on its standard input."""
    url: _Secret = ""
    """An Apprise URL."""


class HomeSettings(Settings):
    """Every key is optional, and so is the file."""

    profile: _Profile = "quick"
    """The profile of a run that names none: a built-in name, or a file's path from the home."""
    time_zone: Annotated[str, AfterValidator(known_zone)] = Field(default_factory=local_zone)
    """Where days begin and end, such as `Europe/Paris`. By default, this machine's."""
    cluster: str = ""
    """The address of a dask scheduler to play and evaluate on. By default, this machine's cores."""
    keep_step_days: int | None = Field(default=None, ge=1, le=36_500)
    """Keep the `steps` of only so many nights, and models' lineage. By default, keep all."""
    stall_minutes: float = Field(default=60, gt=0)
    """An asset fails once none of its tasks has made progress for this long."""
    nightly: Nightly = Nightly()
    notify: Notify = Notify()

    @field_validator("notify", mode="before")
    @classmethod
    def _keys_of_notify(cls, given: Any) -> Any:
        """Neither a value nor a key is quoted, as a slip can make a password either."""
        if isinstance(given, Notify) or (
            isinstance(given, dict) and given.keys() <= Notify.model_fields.keys()
        ):
            return given
        raise ValueError('give only the keys url and command, as in notify.url = "...".')

    @classmethod
    def read(cls) -> "HomeSettings":
        """The settings of the present home. No message quotes a URL, under whichever key it is."""
        if not (path := find_home() / "settings.toml").exists():
            return cls()
        try:
            return cls.parse(read_toml(path), str(path))
        except InputError as error:
            raise InputError(_URL.sub("(a URL)", str(error))) from None

    def today(self) -> date:
        """The latest partition."""
        return datetime.now(ZoneInfo(self.time_zone)).date()

"""Where ArenaLab keeps everything that it writes."""

import os
from pathlib import Path

from platformdirs import user_data_path

from arenalab._errors import InputError

HOME_VARIABLE = "ARENALAB_HOME"
DATA_FOLDER = "data"

_OWN = (
    *("ledger.sqlite", "ledger.sqlite-journal", "manifest.json", DATA_FOLDER, "catalogues"),
    *("warehouse.duckdb", "settings.toml", "dagster", "profile_links", "quarantine", "lost+found"),
    *("staging", "checkpoints", "running", "unfinished", "locks", "reserve", "disk_warning"),
    "own_tables",
)


def find_home(given: str | os.PathLike[str] | None = None) -> Path:
    """`given`, or else `$ARENALAB_HOME`, or else the platform's user data folder."""
    home = Path(given or os.environ.get(HOME_VARIABLE) or user_data_path("arenalab"))
    home = home.expanduser().resolve()
    if home.exists() and not home.is_dir():
        raise InputError(f"The home folder {home} is a file. Set {HOME_VARIABLE} to a folder.")
    return home


def refuse_own_path(home: Path, target: Path, *, overwrites: bool = False) -> None:
    """Refuse to write among the home's own files, or to overwrite a folder that holds the home."""
    for path in (target.resolve(), target.parent.resolve() / target.name):
        if (overwrites and home.is_relative_to(path)) or any(
            path == home / name or path.is_relative_to((home / name).resolve()) for name in _OWN
        ):
            raise InputError(
                f'Writing to "{target}" would damage the warehouse in {home}. '
                "Choose a path outside that folder."
            )

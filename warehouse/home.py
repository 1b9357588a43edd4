"""Where ArenaLab keeps everything that it writes."""

import os
from pathlib import Path

from platformdirs import user_data_path

from arenalab._errors import InputError

HOME_VARIABLE = "ARENALAB_HOME"
DATA_FOLDER = "data"


def find_home(given: str | os.PathLike[str] | None = None) -> Path:
    """`given`, or else `$ARENALAB_HOME`, or else the platform's user data folder."""
    home = Path(given or os.environ.get(HOME_VARIABLE) or user_data_path("arenalab"))
    home = home.expanduser().resolve()
    if home.exists() and not home.is_dir():
        raise InputError(f"The home folder {home} is a file. Set {HOME_VARIABLE} to a folder.")
    return home

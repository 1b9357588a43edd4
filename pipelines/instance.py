"""Dagster's own state, which lives in the home folder with everything else."""

import shutil
from pathlib import Path

from arenalab._files import replacing


def dagster_home(home: Path) -> Path:
    """The folder for `DAGSTER_HOME`, with its settings in place."""
    settings = home / "dagster" / "dagster.yaml"
    if not settings.exists():
        with replacing(settings) as scratch:
            shutil.copyfile(Path(__file__).with_name("dagster.yaml"), scratch)
    return settings.parent

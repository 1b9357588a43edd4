"""Dagster's own state, which lives in the home folder with everything else."""

import shutil
from pathlib import Path

import dagster as dg

from arenalab._files import locked, replacing


def open_instance(home: Path) -> dg.DagsterInstance:
    """The home's run history, with its settings in place."""
    settings = home / "dagster" / "dagster.yaml"
    if not settings.exists():
        with replacing(settings) as scratch:
            shutil.copyfile(Path(__file__).with_name("dagster.yaml"), scratch)
    with locked(settings.parent):  # two first runs would both create Dagster's tables
        return dg.DagsterInstance.from_config(str(settings.parent))

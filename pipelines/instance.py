"""Dagster's own state, which lives in the home folder with everything else."""

import glob
import shutil
from pathlib import Path
from urllib.parse import unquote

import dagster as dg

from arenalab._errors import InputError
from arenalab._files import locked, replacing
from arenalab.pipelines.dagster_internals import configured_instance


def open_instance(
    home: Path, launcher: type[dg.DefaultRunLauncher] = dg.DefaultRunLauncher
) -> dg.DagsterInstance:
    """The home's run history, with its settings in place."""
    if "?" in str(home) or unquote(str(home)) != str(home):  # Dagster puts the path in a URL
        raise InputError(
            f'Dagster cannot keep its run history in {home}, as the path has a "?" or an escape '
            'such as "%20". Rename the folder.'
        )
    settings = home / "dagster" / "dagster.yaml"
    if not settings.exists():
        with replacing(settings) as scratch:
            shutil.copyfile(Path(__file__).with_name("dagster.yaml"), scratch)
    with locked(settings.parent):  # two first runs would both create Dagster's tables
        # Dagster takes the file's path as a pattern, which a home named lab[2026] does not match.
        return configured_instance(settings.parent, glob.escape(str(settings)), launcher)


def ui_folder(home: Path) -> Path:
    """`arenalab ui` holds its lock for as long as it runs."""
    return home / "locks" / "ui"

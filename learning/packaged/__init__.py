"""The NetHack champions that come with the package. `experiments.ship` puts them here."""

from pathlib import Path

from arenalab._errors import InputError

PACKAGED = "packaged"
FOLDER = Path(__file__).parent


def packaged_files() -> dict[str, Path]:
    """The file of each champion, by the name of its scenario."""
    return {file.stem: file for file in sorted(FOLDER.glob("*.safetensors"))}


def packaged_file(scenario: str) -> Path:
    """The file of this built-in scenario's champion."""
    if scenario not in (files := packaged_files()):
        raise InputError(
            f'There is no {PACKAGED} policy for "{scenario}". There is one for {", ".join(files)}.'
        )
    return files[scenario]

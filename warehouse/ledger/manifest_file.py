"""The manifest as it is stored: `manifest.json`, and in a large home a file for each past week.

A week's file is named by its digest and never changes, so a publish writes only `manifest.json`
and the week that it touched, however many are stored.
"""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

from pydantic import BaseModel, TypeAdapter

from arenalab._errors import InputError
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import Batch
from arenalab.warehouse.ledger.database import MANIFEST_NAME, Ledger, Week
from arenalab.warehouse.ledger.integrity import ALTERED, MISSING, DamageError

FORMAT_VERSION = 2
WEEKS_FOLDER = f"{DATA_FOLDER}/weeks"

MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    1: lambda stored: stored | {"inherited": None},
}
"""By version, the function that turns a stored manifest of that version into the next.

A step may write new files but never changes one. Its result is stored by the next publish.
"""

ONE_FILE_LIMIT = 10_000
"""A manifest that names no more files than this is all in `manifest.json`."""

_WEEK = TypeAdapter(Week)
_names: WeakKeyDictionary[Week, str] = WeakKeyDictionary()
_weeks: WeakValueDictionary[str, Week] = WeakValueDictionary()


class _Contents(BaseModel):
    """What `manifest.json` holds."""

    format_version: int = FORMAT_VERSION
    weeks: tuple[str, ...] = ()
    batches: tuple[Batch, ...] = ()
    """Those of the weeks that have no file."""
    digests: dict[str, str] = {}
    replaced: tuple[str, ...] = ()
    inherited: tuple[str, ...] | None = ()


class Stored(NamedTuple):
    """A manifest, divided into its files."""

    text: bytes
    """Of `manifest.json`. It names the weeks by their digests, so it stands for the whole."""
    weeks: Mapping[str, Week]
    """By its file's name."""
    rest: Ledger
    """What `text` itself holds."""


@lru_cache(maxsize=2)
def stored(manifest: Ledger) -> Stored:
    """How the manifest is stored. Equal manifests give the same text."""
    is_large = sum(week.size for week in manifest.weeks) > ONE_FILE_LIMIT
    past = manifest.weeks[:-1] if is_large else ()
    weeks = {_name(week): week for week in past}
    rest = manifest.changed(weeks=manifest.weeks[len(past) :])
    contents = _Contents.model_construct(
        weeks=tuple(weeks),
        batches=rest.batches,
        digests=dict(sorted(rest.digests.items())),
        replaced=rest.replaced,
        inherited=rest.inherited,
    )
    return Stored(contents.model_dump_json().encode(), weeks, rest)


def read_manifest(home: Path) -> Ledger:
    """The home's manifest, which is empty until something is published."""
    path = home / MANIFEST_NAME
    try:
        text = path.read_bytes()
    except FileNotFoundError:
        return Ledger()
    return parse(path, text, (home / WEEKS_FOLDER,))


@lru_cache(maxsize=1)
def parse(path: Path, text: bytes, folders: tuple[Path, ...]) -> Ledger:
    """The manifest that this file holds, with the weeks that it names from these folders."""
    contents = _contents(path, text)
    rest = Ledger.of(contents.batches, contents.digests)
    weeks = [*(read_week(name, folders) for name in contents.weeks), *rest.weeks]
    return rest.changed(
        weeks=tuple(sorted(weeks, key=lambda week: week.monday)),
        replaced=contents.replaced,
        inherited=contents.inherited,
    )


def weeks_named(path: Path) -> tuple[str, ...]:
    """The files of weeks that a stored manifest names, if it can be read."""
    with suppress(FileNotFoundError, DamageError):
        return _contents(path, path.read_bytes()).weeks
    return ()


def read_week(name: str, folders: Sequence[Path]) -> Week:
    """The week, from the first folder that has it intact. One that is in memory is not read."""
    if week := _weeks.get(name):
        return week
    for folder in folders:
        if text := intact_week(folder / name):
            _weeks[name] = week = _WEEK.validate_json(text)
            _names[week] = name
            return week
    path = folders[0] / name
    raise DamageError(
        f"{path}, a part of the manifest, {ALTERED if path.exists() else MISSING}. "
        "`arenalab doctor --repair` rebuilds it."
    )


def intact_week(path: Path) -> bytes | None:
    """What a week's file holds, unless it is missing or damaged."""
    with suppress(OSError):
        if short_digest(text := path.read_bytes()) == path.stem:
            return text
    return None


def week_text(week: Week) -> bytes:
    """What the week's file holds."""
    return _WEEK.dump_json(week)


def short_digest(text: bytes) -> str:
    """The hash that names a week's file or a manifest's copy."""
    return hashlib.sha256(text).hexdigest()[:16]


def _name(week: Week) -> str:
    return _names.get(week) or _names.setdefault(week, f"{short_digest(week_text(week))}.json")


def _contents(path: Path, text: bytes) -> _Contents:
    try:
        contents = json.loads(text)
        version = contents["format_version"]
        if version <= FORMAT_VERSION:
            for step in range(version, FORMAT_VERSION):
                contents = MIGRATIONS[step](contents)
            return _Contents.model_validate(contents)
    except (ValueError, KeyError, TypeError) as error:
        raise DamageError(
            f"{path} is damaged, and was left as it is. `arenalab doctor --repair` rebuilds it."
        ) from error
    raise InputError(
        f"{path} has format {version}, and this ArenaLab reads up to {FORMAT_VERSION}. "
        "Nothing was changed. Upgrade ArenaLab to open it."
    )

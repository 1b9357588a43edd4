"""The manifest: the one record of which files are published. All else derives from it."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from arenalab._files import replacing
from arenalab.sims.errors import InputError
from arenalab.warehouse.integrity import DamageError

FORMAT_VERSION = 2
DATA_FOLDER = "data"
MANIFEST_NAME = "manifest.json"

MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    1: lambda stored: stored | {"inherited": None},
}
"""By version, the function that turns a stored manifest of that version into the next.

A step may write new files but never changes one. Its result is stored by the next publish.
"""


class Partition(BaseModel):
    """The rows of one run."""

    model_config = ConfigDict(frozen=True)

    day: date
    profile: str
    run_seed: int

    @property
    def key(self) -> tuple[date, str, int]:
        """The same as a tuple, which sorts, and is far quicker to compare."""
        return self.day, self.profile, self.run_seed


SHARED = Partition(day=date(2026, 1, 1), profile="", run_seed=0)
"""The partition of rows that belong to no run, and that every run may read."""


class Batch(BaseModel):
    """What one asset wrote for one partition."""

    model_config = ConfigDict(frozen=True)

    batch_id: str
    asset: str
    partition: Partition
    profile_hash: str
    status: Literal["published", "quarantined"]
    written_at: datetime
    files: tuple[str, ...]
    """As `data/<table>/<name>`, from the home folder. In quarantine, only the validations."""
    uses: tuple[str, ...] = ()
    """Other batches' files that must last as long as this one: its models' lineage."""
    inputs: dict[str, str] = {}
    """By asset, the `version` of each batch that this one was computed from."""
    lost: tuple[str, ...] = ()
    """Its shared files that were damaged. The next batch that writes one gives it back."""

    @property
    def version(self) -> str:
        """Equal for batches with equal rows. Steps go with their episodes, and may be dropped."""
        return _version(self.files + self.lost)

    def files_of(self, table: str) -> list[str]:
        """Its files that hold the table's rows."""
        folder = f"{DATA_FOLDER}/{table}/"
        return [f for f in self.files if f.startswith(folder) and f.endswith(".parquet")]

    def __hash__(self) -> int:
        return hash(self.batch_id)

    def supersedes(self, other: "Batch") -> bool:
        """A failed attempt replaces only an earlier failure, so published rows outlive it."""
        same_rows = (self.asset, self.partition) == (other.asset, other.partition)
        return same_rows and (self.status == "published" or other.status == "quarantined")


class Manifest(BaseModel):
    """Every batch that the warehouse shows."""

    model_config = ConfigDict(frozen=True)

    format_version: int = FORMAT_VERSION
    batches: tuple[Batch, ...] = ()
    digests: dict[str, str] = {}
    """The digest of each file that is not named by it."""
    replaced: tuple[str, ...] = ()
    """Files that were published and no longer are. Housekeeping deletes these, and no others."""
    inherited: tuple[str, ...] | None = ()
    """Files that format 1 had left unlisted, with no record of why. None until they are listed."""

    @classmethod
    def read(cls, home: Path) -> "Manifest":
        """The home's manifest, which is empty until something is published."""
        path = home / MANIFEST_NAME
        try:
            return _parse(path, path.read_bytes())
        except FileNotFoundError:
            return cls()

    @staticmethod
    def parse(path: Path, text: bytes) -> "Manifest":
        """The manifest that this file holds."""
        return _parse(path, text)

    @cached_property
    def files(self) -> tuple[str, ...]:
        """Every published file, once."""
        return tuple(dict.fromkeys(file for batch in self.batches for file in batch.files))

    @cached_property
    def needed(self) -> frozenset[str]:
        """The files that are published, or that a published batch uses."""
        return frozenset(self.files).union(*(batch.uses for batch in self.batches))

    @cached_property
    def explained(self) -> frozenset[str]:
        """Every file that it has a record of."""
        return self.needed.union(self.replaced, self.inherited or ())

    @cached_property
    def text(self) -> str:
        """The manifest as it is stored."""
        return self.model_dump_json()

    def write(self, home: Path) -> None:
        """Replace the home's manifest."""
        with replacing(home / MANIFEST_NAME) as scratch:
            scratch.write_text(self.text, encoding="utf-8")

    def published(self, partition: Partition) -> dict[str, Batch]:
        """The partition's published batches, by asset."""
        return dict(self._published.get(partition.key, {}))

    def input(self, asset: str, partition: Partition) -> Batch | None:
        """The asset's batch that a run of this partition reads."""
        own = self._published.get(partition.key, {}).get(asset)
        return own or self._published.get(SHARED.key, {}).get(asset)

    def version(self, asset: str, partition: Partition) -> str:
        """The version of that batch, or nothing if there is none."""
        batch = self.input(asset, partition)
        return batch.version if batch else ""

    def is_stale(self, batch: Batch) -> bool:
        """Whether rows that the batch was computed from have changed since, or are stale too."""
        if batch.batch_id not in self._staleness:
            self._staleness[batch.batch_id] = any(
                source.version != version or self.is_stale(source)
                if (source := self.input(asset, batch.partition))
                else bool(version)
                for asset, version in batch.inputs.items()
            )
        return self._staleness[batch.batch_id]

    @cached_property
    def _staleness(self) -> dict[str, bool]:
        return {}

    @cached_property
    def _published(self) -> dict[tuple[date, str, int], dict[str, Batch]]:
        runs: dict[tuple[date, str, int], dict[str, Batch]] = {}
        for batch in self.batches:
            if batch.status == "published":
                runs.setdefault(batch.partition.key, {})[batch.asset] = batch
        return runs

    def with_batch(self, batch: Batch, digests: Mapping[str, str]) -> "Manifest":
        """This manifest, with `batch` in the place of those that it supersedes."""
        others = [_healed(old, batch) for old in self.batches if not batch.supersedes(old)]
        return self.with_batches([*others, batch], self.digests | dict(digests))

    def with_batches(self, batches: Iterable[Batch], digests: Mapping[str, str]) -> "Manifest":
        """The manifest of these batches. What only this one needed counts as replaced."""
        new = self.changed(batches=tuple(batches))
        return new.changed(
            digests={file: digest for file, digest in digests.items() if file in new.needed},
            replaced=tuple(sorted(self.needed.union(self.replaced) - new.needed)),
            inherited=self.inherited and tuple(f for f in self.inherited if f not in new.needed),
        )

    def changed(self, **fields: Any) -> "Manifest":
        """A copy with other values. `model_copy` would keep what was cached of this one."""
        same = {name: getattr(self, name) for name in Manifest.model_fields}
        return Manifest.model_construct(**same | fields)


def _healed(old: Batch, new: Batch) -> Batch:
    if not old.lost:
        return old
    found = tuple(file for file in old.lost if file in new.files)
    lost = tuple(file for file in old.lost if file not in found)
    return old.model_copy(update={"files": old.files + found, "lost": lost})


@lru_cache(maxsize=2**16)
def _version(files: tuple[str, ...]) -> str:
    rows = [f for f in files if not f.startswith(("data/validations/", "data/steps/"))]
    return hashlib.sha256(" ".join(sorted(rows)).encode()).hexdigest()[:16]


@lru_cache(maxsize=1)
def _parse(path: Path, text: bytes) -> Manifest:
    try:
        stored = json.loads(text)
        version = stored["format_version"]
        if version <= FORMAT_VERSION:
            for step in range(version, FORMAT_VERSION):
                stored = MIGRATIONS[step](stored)
            return Manifest.model_validate(stored | {"format_version": FORMAT_VERSION})
    except (ValueError, KeyError, TypeError) as error:
        raise DamageError(
            f"{path} is damaged, and was left as it is. `arenalab doctor --repair` rebuilds it."
        ) from error
    raise InputError(
        f"{path} has format {version}, and this ArenaLab reads up to {FORMAT_VERSION}. "
        "Nothing was changed. Upgrade ArenaLab to open it."
    )

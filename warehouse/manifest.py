"""The manifest: the one record of which files are published. All else derives from it."""

import hashlib
import json
from collections.abc import Callable
from datetime import date, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from arenalab._files import replacing
from arenalab.sims.errors import InputError

FORMAT_VERSION = 1
MANIFEST_NAME = "manifest.json"

MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}
"""By version, the function that turns a stored manifest of that version into the next.

A step may write new files but never changes one. Its result is stored by the next publish.
"""


class Partition(BaseModel):
    """The rows of one run."""

    model_config = ConfigDict(frozen=True)

    day: date
    profile: str
    run_seed: int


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

    @property
    def version(self) -> str:
        """Equal for batches with equal rows. Steps go with their episodes, and may be dropped."""
        rows = [f for f in self.files if not f.startswith(("data/validations/", "data/steps/"))]
        return hashlib.sha256(" ".join(sorted(rows)).encode()).hexdigest()[:16]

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

    @classmethod
    def read(cls, home: Path) -> "Manifest":
        """The home's manifest, which is empty until something is published."""
        path = home / MANIFEST_NAME
        try:
            return _parse(path, path.read_bytes())
        except FileNotFoundError:
            return cls()

    @cached_property
    def text(self) -> str:
        """The manifest as it is stored."""
        return self.model_dump_json()

    def write(self, home: Path) -> None:
        """Replace the home's manifest. This is the moment at which a batch is published."""
        with replacing(home / MANIFEST_NAME) as scratch:
            scratch.write_text(self.text, encoding="utf-8")

    def published(self, partition: Partition) -> dict[str, Batch]:
        """The partition's published batches, by asset."""
        wanted = (partition, "published")
        return {b.asset: b for b in self.batches if (b.partition, b.status) == wanted}

    def input(self, asset: str, partition: Partition) -> Batch | None:
        """The asset's batch that a run of this partition reads."""
        return self._published.get((asset, partition)) or self._published.get((asset, SHARED))

    def version(self, asset: str, partition: Partition) -> str:
        """The version of that batch, or nothing if there is none."""
        batch = self.input(asset, partition)
        return batch.version if batch else ""

    def is_stale(self, batch: Batch) -> bool:
        """Whether rows that the batch was computed from have changed since, or are stale too."""
        return any(
            self.version(asset, batch.partition) != version
            or ((source := self.input(asset, batch.partition)) and self.is_stale(source))
            for asset, version in batch.inputs.items()
        )

    @cached_property
    def _published(self) -> dict[tuple[str, Partition], Batch]:
        return {(b.asset, b.partition): b for b in self.batches if b.status == "published"}

    def with_batch(self, batch: Batch) -> "Manifest":
        """This manifest, with `batch` in the place of those that it supersedes."""
        return Manifest(
            batches=(*(old for old in self.batches if not batch.supersedes(old)), batch)
        )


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
        raise InputError(
            f"{path} is damaged, and was left as it is. Restore it from a copy."
        ) from error
    raise InputError(
        f"{path} has format {version}, and this ArenaLab reads up to {FORMAT_VERSION}. "
        "Nothing was changed. Upgrade ArenaLab to open it."
    )

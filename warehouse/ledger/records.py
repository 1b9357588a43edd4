"""The small JSON files by which `data/` describes itself. The ledger is built from them.

`data/records` has a numbered file for each change to what is published, and `data/runs` a file for
each row of `runs`. Each starts with its checksum.
"""

import zlib
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from arenalab._errors import InputError
from arenalab._files import replacing, unique_name
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import Batch, Partition

FORMAT_VERSION = 3
RECORDS_FOLDER = f"{DATA_FOLDER}/records"
RUNS_FOLDER = f"{DATA_FOLDER}/runs"
HEAD = f"{RECORDS_FOLDER}/head.json"

Launcher = Literal["command", "schedule", "ui"]
Status = Literal["running", "succeeded", "failed", "interrupted", "killed", "missed"]


class Record(BaseModel):
    """One change to what is published."""

    batches: tuple[Batch, ...] = ()
    """Each takes the place of the batch with its id, and of those that it supersedes."""
    withdrawn: tuple[str, ...] = ()
    """The ids of batches that are unpublished."""
    digests: dict[str, str] = {}
    """Of the batches' files whose names are not their digests."""
    replaced: tuple[str, ...] = ()
    """Files that no batch has, for housekeeping to delete."""


class Head(BaseModel):
    """How far the records go. Restoring a backup puts this back too, so later ones do not count."""

    format_version: int = FORMAT_VERSION
    newest: int = 0
    arriving: tuple[str, ...] = ()
    """The files that a change is moving in, so that a crash leaves none unexplained."""


class Attempt(BaseModel):
    """One row of `runs`."""

    model_config = ConfigDict(frozen=True)

    run_id: str = Field(default_factory=unique_name)
    partition: Partition
    launched_by: Launcher
    status: Status = "running"
    started_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    ended_at: datetime | None = None
    assets: tuple[str, ...] = ()
    error: str | None = None

    def ended(self, status: Status, error: str | None = None) -> "Attempt":
        """This attempt, with its outcome."""
        ended_at = None if status == "killed" else datetime.now(UTC)
        return self.model_copy(update={"status": status, "error": error, "ended_at": ended_at})

    @property
    def path(self) -> str:
        """Its file, from the home folder."""
        return f"{RUNS_FOLDER}/{self.run_id}.json"


def record_path(number: int) -> str:
    """A record's file, from the home folder. The first is number 1."""
    return f"{RECORDS_FOLDER}/{number:09}.json"


def stored_runs(home: Path) -> list[str]:
    """The files of `data/runs`, from the home folder."""
    return [f"{RUNS_FOLDER}/{file.name}" for file in home.glob(f"{RUNS_FOLDER}/*.json")]


def sealed(content: BaseModel) -> bytes:
    """As a JSON object whose first member is the checksum of the rest."""
    return _with_checksum(content.model_dump_json().encode()[1:])


def is_intact(text: object) -> bool:
    """Whether this is what `sealed` returned."""
    return isinstance(text, bytes) and text == _with_checksum(text.partition(b",")[2])


def read_intact(path: Path) -> bytes | None:
    """What a record's file holds, unless it is missing or damaged."""
    with suppress(OSError):
        return text if is_intact(text := path.read_bytes()) else None
    return None


def write(path: Path, text: bytes) -> None:
    """Write a record's file in one step."""
    with replacing(path) as scratch:
        scratch.write_bytes(text)


def read_head(home: Path) -> Head | None:
    """The home's head, unless it is missing or damaged."""
    if head := Head.model_validate_json(text) if (text := read_intact(home / HEAD)) else None:
        refuse_newer(home / HEAD, head.format_version)
    return head


def refuse_newer(path: Path, version: int) -> None:
    """Stop at a file that a later ArenaLab wrote."""
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}, and this ArenaLab reads up to {FORMAT_VERSION}. "
            "Nothing was changed. Upgrade ArenaLab to open it."
        )


def _with_checksum(members: bytes) -> bytes:
    return b'{"crc32":"%08x",%s' % (zlib.crc32(members), members)

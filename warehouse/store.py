"""The warehouse of one home folder: stage, validate, publish, and connect."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from arenalab._files import locked, sync, unique_name
from arenalab.sims.errors import InputError
from arenalab.warehouse.catalogue import (
    LINK_NAME,
    build,
    catalogue_path,
    is_linked,
    publish_manifest,
)
from arenalab.warehouse.drift import check_drift
from arenalab.warehouse.findings import Finding
from arenalab.warehouse.home import HOME_VARIABLE, find_home
from arenalab.warehouse.manifest import MANIFEST_NAME, Batch, Manifest, Partition
from arenalab.warehouse.run_log import LOG_NAME
from arenalab.warehouse.staging import DATA_FOLDER, Part, staged_files

Connection = duckdb.DuckDBPyConnection


@dataclass(frozen=True)
class Stage:
    """A batch that is being written."""

    folder: Path
    asset: str
    partition: Partition
    profile_hash: str
    uses: set[str] = field(default_factory=set)
    """Add the published files that must be kept for as long as this batch is."""
    inputs: dict[str, str] = field(default_factory=dict)
    """Add the version of each asset's batch that this one is computed from."""

    def part(self, number: int = 0) -> Part:
        """A share of the batch for one task to write. Tasks take different numbers."""
        return Part(self.folder, self.partition, number)


@dataclass(frozen=True)
class Receipt:
    """What became of a staged batch."""

    batch: Batch
    findings: Sequence[Finding]
    rows: dict[str, int]
    quarantine: Path | None
    """Where its files are, if it failed validation."""


class Warehouse:
    """Any number of processes may read and publish at once."""

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        self.home = find_home(home)
        self.path = self.home / LINK_NAME

    def manifest(self) -> Manifest:
        """What is published now."""
        return Manifest.read(self.home)

    def relink(self) -> Path:
        """The current catalogue, rebuilt if the home moved or a publish was cut short."""
        catalogue = catalogue_path(self.home, self.manifest())
        if is_linked(self.home, catalogue):
            return catalogue
        with locked(self.home):
            return publish_manifest(self.home, self.manifest(), write=False)

    def connect(self) -> Connection:
        """A read-only connection to what is published now. Later publishes do not change it."""
        if not any((self.home / name).exists() for name in (MANIFEST_NAME, LOG_NAME)):
            raise InputError(
                f"Nothing is published in {self.home} yet. Run `arenalab run`, or set "
                f"{HOME_VARIABLE} to the folder of an earlier run."
            )
        # By its own name and not the link's, as DuckDB reuses a database that has the same path.
        return duckdb.connect(self.relink(), read_only=True)

    @contextmanager
    def connect_to(self, manifest: Manifest, files: Iterable[str]) -> Iterator[Connection]:
        """A connection whose tables and views see only these of the manifest's files.

        The table `batches` still lists every batch.
        """
        self.connect().close()  # refuses an empty home, and builds the template under the lock
        with TemporaryDirectory() as folder:
            path = Path(folder, "excerpt.duckdb")
            build(path, self.home, manifest, list(dict.fromkeys(files)))
            with duckdb.connect(path, read_only=True) as connection:
                yield connection

    @contextmanager
    def stage(self, asset: str, partition: Partition, profile_hash: str) -> Iterator[Stage]:
        """An empty batch. Whatever has not been published or quarantined is removed after."""
        self.manifest()  # refuses a newer format before anything is written
        folder = self.home / "staging" / unique_name()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            with locked(folder.parent):
                _remove_abandoned(folder.parent)
                folder.mkdir()
                stack.enter_context(locked(folder))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            yield Stage(folder, asset, partition, profile_hash)

    def publish(self, stage: Stage) -> Receipt:
        """Validate the batch, then publish all of it or quarantine all of it.

        A published batch replaces the asset's earlier rows of the partition. One with no files,
        from a profile that gives the asset no work, just removes them.
        """
        from arenalab.warehouse.validation import (
            validate,  # Great Expectations takes seconds to import
        )

        findings, rows = validate(staged_files(stage.folder))
        batch_id, passed = stage.folder.name, not any(finding.blocks for finding in findings)
        if passed:
            staged = staged_files(stage.folder)
            findings += check_drift(
                self.home, self.manifest(), stage.asset, stage.partition, staged
            )
        labels = {"batch_id": batch_id, "asset": stage.asset}
        stage.part().write_rows("validations", [labels | vars(finding) for finding in findings])
        return Receipt(self.commit(stage, passed), findings, rows, self._quarantine(stage, passed))

    def commit(self, stage: Stage, passed: bool) -> Batch:
        """The last step of `publish`: move the files in, then list them in the manifest."""
        files = [f for f in staged_files(stage.folder) if passed or f.parent.name == "validations"]
        with locked(self.home):
            batch = Batch(
                batch_id=stage.folder.name,
                asset=stage.asset,
                partition=stage.partition,
                profile_hash=stage.profile_hash,
                status="published" if passed else "quarantined",
                written_at=datetime.now(UTC),
                files=tuple(map(self._move_to_data, files)),
                uses=tuple(sorted(stage.uses)) if passed else (),
                inputs=stage.inputs,
            )
            publish_manifest(self.home, self.manifest().with_batch(batch))
        return batch

    def _quarantine(self, stage: Stage, passed: bool) -> Path | None:
        if passed:
            return None
        (self.home / "quarantine").mkdir(exist_ok=True)
        return stage.folder.rename(self.home / "quarantine" / stage.folder.name)

    def _move_to_data(self, file: Path) -> str:
        """Move a staged file among the data. One of the same name has the same contents."""
        name = f"{DATA_FOLDER}/{file.parent.name}/{file.name}"
        target = self.home / name
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            file.rename(target)
            sync(target.parent)
            sync(target.parent.parent)
        return name


def _remove_abandoned(staging: Path) -> None:
    for folder in staging.iterdir():
        with suppress(BlockingIOError, FileNotFoundError), locked(folder, wait=False):
            shutil.rmtree(folder, ignore_errors=True)

"""The warehouse of one home folder: stage, validate, publish, and connect."""

import logging
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from arenalab._errors import InputError
from arenalab._files import locked, unique_name
from arenalab._provenance import package_commit, package_version
from arenalab.warehouse.home import DATA_FOLDER, HOME_VARIABLE, find_home
from arenalab.warehouse.ledger.batches import Batch, Partition
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.episode_index import index
from arenalab.warehouse.ledger.integrity import (
    LOGS,
    NAMED_BY_ID,
    UNWRITABLE,
    damage,
    digest_with_footer,
    table_of,
)
from arenalab.warehouse.ledger.opening import held_ledger, open_ledger
from arenalab.warehouse.ledger.records import RUNS_FOLDER, Record
from arenalab.warehouse.writing.catalogue import (
    LINK_NAME,
    built,
    catalogue_path,
    publish,
    relink,
    spare_folder,
)
from arenalab.warehouse.writing.drift import check_drift
from arenalab.warehouse.writing.findings import Finding, user_code_finding
from arenalab.warehouse.writing.staging import Part, staged_files

Connection = duckdb.DuckDBPyConnection

log = logging.getLogger("arenalab.progress")


@dataclass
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
    user_code: dict[str, str] = field(default_factory=dict)
    code_files: dict[str, tuple[str, ...]] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    """How the user's code failed. The batch is published without that code's rows."""
    keeps_steps: bool = True
    """If not, its episodes are validated against their steps, and published without them."""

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

    def ledger(self) -> Ledger:
        """What is published now."""
        return open_ledger(self.home)

    def published(self) -> Ledger:
        """The same for a reader, to whom an empty home is a mistake."""
        if not (ledger := self.ledger()).newest and not (self.home / RUNS_FOLDER).exists():
            raise InputError(
                f"Nothing is published in {self.home} yet. Run `arenalab run`, or set "
                f"{HOME_VARIABLE} to the folder of an earlier run."
            )
        return ledger

    def verified(self, files: Iterable[str]) -> list[Path]:
        """The full paths of published files. One that is damaged raises `DamageError`."""
        return self.ledger().verified(files)

    def relink(self) -> Path:
        """The current catalogue, rebuilt if the home moved or a publish was cut short."""
        catalogue = catalogue_path(ledger := self.ledger())
        if catalogue.exists() and self.path.resolve() == catalogue:
            return catalogue
        try:
            with locked(self.home):  # the connection sees whatever was published meanwhile
                if ledger.file:
                    return relink(Ledger(self.home, ledger.file))
        except OSError as error:
            if error.errno not in UNWRITABLE:
                raise
        return built(ledger, spare_folder() / catalogue.name)

    def connect(self) -> Connection:
        """A read-only connection to what is published now. Later publishes do not change it."""
        ledger = self.published()
        # By its own name and not the link's, as DuckDB reuses a database that has the same path.
        catalogue = self.relink()
        with suppress(duckdb.Error):  # a client has it open for writing, or it is damaged
            return duckdb.connect(catalogue, read_only=True)
        return duckdb.connect(built(ledger, spare_folder() / catalogue.name), read_only=True)

    @contextmanager
    def connect_to(
        self, ledger: Ledger, files: Iterable[str], **run: object
    ) -> Iterator[Connection]:
        """A connection whose tables and views see only these of the ledger's files.

        All but the logs and the models' weights are verified. `batches` lists the run's, or all.
        """
        self.published()
        files = list(dict.fromkeys(files))
        ledger.verified(f for f in files if f.endswith(".parquet") and table_of(f) not in LOGS)
        with TemporaryDirectory() as folder:
            path = built(ledger, Path(folder, "excerpt.duckdb"), files, **run)
            with duckdb.connect(path, read_only=True) as connection:
                yield connection

    @contextmanager
    def connect_to_run(self, partition: Partition, tables: Collection[str]) -> Iterator[Connection]:
        """A connection that sees one run's rows of these tables, verified, and nothing else."""
        batches = (ledger := self.published()).published(partition).values()
        files = [file for batch in batches for table in tables for file in batch.files_of(table)]
        ledger.verified(file for file in files if table_of(file) in LOGS)
        with self.connect_to(ledger, files, **dict(partition), status="published") as connection:
            yield connection

    @contextmanager
    def stage(self, asset: str, partition: Partition, profile_hash: str) -> Iterator[Stage]:
        """An empty batch. Whatever has not been published or quarantined is removed after."""
        self.ledger()  # refuses a newer format before anything is written
        folder = self.home / "staging" / unique_name()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            remove_abandoned(folder.parent)
            with locked(folder.parent):
                folder.mkdir()
                stack.enter_context(locked(folder))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            yield Stage(folder, asset, partition, profile_hash)

    def publish(self, stage: Stage) -> Receipt:
        """Validate the batch, then publish all of it or quarantine all of it.

        A published batch replaces the asset's earlier rows of the partition. One with no files,
        from a profile that gives the asset no work, just removes them.
        """
        from arenalab.warehouse.writing.validation import validate  # takes seconds to import

        findings, rows = validate(staged := staged_files(stage.folder))
        batch_id, passed = stage.folder.name, not any(finding.blocks for finding in findings)
        if passed:
            findings += check_drift(self.ledger(), stage.asset, stage.partition, staged)
        if stage.failures:
            findings.append(user_code_finding(stage.failures))
        labels = {"batch_id": batch_id, "asset": stage.asset}
        stage.part().write_rows("validations", [labels | vars(finding) for finding in findings])
        if passed and not stage.keeps_steps:
            rows.pop("steps", None)
        batch, quarantine = self.commit(stage, passed), None
        if not passed:
            (self.home / "quarantine").mkdir(exist_ok=True)
            quarantine = stage.folder.rename(self.home / "quarantine" / batch_id)
        return Receipt(batch, findings, rows, quarantine)

    def commit(self, stage: Stage, passed: bool) -> Batch:
        """The last step of `publish`: move the files in, then list them in the ledger."""
        files = [f for f in staged_files(stage.folder) if passed or f.parent.name == "validations"]
        files = [f for f in files if stage.keeps_steps or f.parent.name != "steps"]
        staged = {f"{DATA_FOLDER}/{file.parent.name}/{file.name}": file for file in files}
        with held_ledger(self.home) as ledger:
            known = ledger.digests(staged)
            moves = {name: file for name, file in staged.items() if damage(self.home, known, name)}
            unnamed = (name for name in moves if table_of(name) in (*LOGS, *NAMED_BY_ID))
            digests = known | {name: digest_with_footer(moves[name]) for name in unnamed}
            batch = Batch(
                batch_id=stage.folder.name,
                asset=stage.asset,
                partition=stage.partition,
                profile_hash=stage.profile_hash,
                status="published" if passed else "quarantined",
                written_at=datetime.now(UTC),
                files=tuple(staged),
                uses=tuple(sorted(stage.uses)) if passed else (),
                inputs=stage.inputs,
                package_version=package_version(),
                package_commit=package_commit(),
                code_files=stage.code_files,
                user_code=stage.user_code,
            )
            before = ledger.find(asset=batch.asset, day=batch.partition.day)
            publish(
                ledger, [*_healed(ledger, moves), Record(batches=(batch,), digests=digests)], moves
            )
        if batch.files_of("episodes"):
            index(ledger, batch)
        if passed:
            _warn_of_other_settings(before, batch)
        return batch


def _healed(ledger: Ledger, moves: Collection[str]) -> Iterator[Record]:
    """The records that give other batches back the shared files that they had lost."""
    shared = {file for file in moves if table_of(file) in NAMED_BY_ID}
    for old in ledger.find(has_lost_files=1) if shared else ():
        found = tuple(file for file in old.lost if file in shared)
        lost = tuple(file for file in old.lost if file not in shared)
        if found:
            yield ledger.revised(old, files=old.files + found, lost=lost)


def _warn_of_other_settings(before: Iterable[Batch], batch: Batch) -> None:
    """Two files with one name, or one that was edited, write under the same profile."""
    day, profile, seed = batch.partition.key
    others = {
        other.partition.run_seed: other
        for other in before
        if (other.partition.profile, other.status) == (profile, "published")
        and other.profile_hash not in (batch.profile_hash, "")
    }
    if unlike := others.keys() - {seed}:
        _warn_once(
            f"Profile {profile} had other settings for seed {min(unlike)} on {day}. "
            "Results are pooled only where their settings are equal."
        )
    if old := others.get(seed):
        log.warning(
            "%s: replaced the rows of %s, profile %s, seed %d, which were written with other "
            "settings (profile hash %s, now %s). To keep both, give the profiles different names.",
            batch.asset,
            *batch.partition.key,
            old.profile_hash,
            batch.profile_hash,
        )


@cache
def _warn_once(message: str) -> None:
    log.warning(message)


def remove_abandoned(staging: Path) -> None:
    """Delete the staged batches of processes that died."""
    with suppress(FileNotFoundError), locked(staging):
        for folder in staging.iterdir():
            with suppress(BlockingIOError, FileNotFoundError), locked(folder, wait=False):
                shutil.rmtree(folder, ignore_errors=True)

"""Rebuilding batches from their files alone, where no manifest records them any more.

A batch's validations name its asset and its run, and count its rows of each table. The run's files
are dealt to its batches in the order of their writing, and a batch is taken only if every count
is met exactly. What each batch was computed from is not recovered, so none counts as stale.
"""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import SHARED, Batch, Partition
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.integrity import (
    LOGS,
    NAMED_BY_ID,
    damage,
    digest,
    log_file,
    table_of,
)
from arenalab.warehouse.tables.schema import expiring_tables
from arenalab.warehouse.writing.staging import model_name

_LABELS = ("day", "profile", "run_seed", "game", "paper", "purpose")
_REFERENCES = ("scenario_id", "vocabulary_id", "model_id", "lineage")


@dataclass(frozen=True)
class _File:
    name: str
    written: float
    rows: int
    labels: dict[str, Any]


def salvaged(home: Path, manifest: Ledger, strays: Collection[str]) -> Ledger:
    """The manifest, with the batches that these files of no manifest make up."""
    intact = {file for file in strays if not damage(home, {}, file)}
    piles: dict[tuple[Partition, str], list[_File]] = defaultdict(list)
    records = []
    described = [_describe(home, file) for file in intact if file.endswith(".parquet")]
    for file in sorted(described, key=lambda file: (file.written, file.name)):
        if (table := table_of(file.name)) == "validations":
            records.append(file)
        else:
            piles[Partition(**dict(SHARED) | file.labels), table].append(file)
    for record in records:
        batch = _deal(home, record, piles, intact | manifest.needed)
        listed = batch and manifest.published(batch.partition).get(batch.asset)
        if batch and not (listed and listed.written_at > batch.written_at):
            unnamed = [
                f for f in batch.files if table_of(f) in (*LOGS, *NAMED_BY_ID) and f in intact
            ]
            manifest = manifest.with_batch(batch, {file: digest(home / file) for file in unnamed})
    return manifest.changed(replaced=tuple(set(manifest.replaced) - set(strays)))


def _describe(home: Path, name: str) -> _File:
    with pq.ParquetFile(home / name) as file:
        columns = [column for column in _LABELS if column in file.schema_arrow.names]
        first = [rows for _, rows in zip([0], file.iter_batches(1, columns=columns), strict=False)]
        labels = first[0].to_pylist()[0] if columns and first else {}
        return _File(name, (home / name).stat().st_mtime, file.metadata.num_rows, labels)


def _deal(
    home: Path,
    record: _File,
    piles: dict[tuple[Partition, str], list[_File]],
    present: Collection[str],
) -> Batch | None:
    """The batch that these validations are of. Its files leave the piles."""
    checks = pq.read_table(home / record.name, partitioning=None).to_pylist()
    if not checks or any(row["severity"] == "error" and not row["success"] for row in checks):
        return None
    asset, partition, own = checks[0]["asset"], Partition(**checks[0]), []
    counts = {r["table_name"]: r["checked_rows"] for r in checks if r["expectation"] == "has rows"}
    for table in counts.keys() - {"steps", *NAMED_BY_ID}:
        taken: list[_File] = []
        for file in piles[partition, table]:
            game = file.labels.get("game") or file.labels.get("paper") or ""
            fits = file.written <= record.written and asset.startswith(game)
            if fits and sum(one.rows for one in taken) < counts[table]:
                taken += [file] * (not taken or file.labels == taken[0].labels)
        has_expired = not taken and table in expiring_tables()
        if sum(file.rows for file in taken) != counts[table] and not has_expired:
            return None
        own += taken
    for file in own:
        piles[partition, table_of(file.name)].remove(file)
    files, uses = _referred_to(home, [file.name for file in own])
    return Batch(
        batch_id=checks[0]["batch_id"],
        asset=asset,
        partition=partition,
        profile_hash="",
        status="published",
        written_at=datetime.fromtimestamp(record.written, UTC),
        files=tuple(sorted(file for file in {record.name, *files} if file in present)),
        uses=tuple(sorted(file for file in uses - files if file in present)),
    )


def _referred_to(home: Path, names: list[str]) -> tuple[set[str], set[str]]:
    """These files with their steps, scenarios and weights, and the other batches' that they use."""
    files, uses = set(names), set[str]()
    for name in names:
        columns = [c for c in _REFERENCES if c in pq.read_schema(home / name).names]
        rows = pq.read_table(home / name, columns=columns, partitioning=None)
        for row in rows.group_by(columns).aggregate([]).to_pylist() if columns else ():
            if table_of(name) == "episodes":
                files.add(log_file(name, "steps"))
                files.add(f"{DATA_FOLDER}/scenarios/{row['scenario_id']}.parquet")
                files.add(f"{DATA_FOLDER}/vocabulary/{row['vocabulary_id']}.parquet")
            elif "lineage" in row:
                weights = f"{DATA_FOLDER}/{model_name(row['model_id'])}"
                (files if table_of(name) == "models" else uses).add(weights)
                uses.update(json.loads(row["lineage"]).get("files", ()))
    return files, uses

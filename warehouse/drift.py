"""Warning when a night's episodes differ from those of the nights before."""

from collections.abc import Sequence
from pathlib import Path

from arenalab.warehouse.findings import Finding
from arenalab.warehouse.manifest import Manifest, Partition
from arenalab.warehouse.queries import parquet_files, read_sql, scan, scratch_database

_NIGHTS = 7


def check_drift(
    home: Path, manifest: Manifest, asset: str, partition: Partition, staged: Sequence[Path]
) -> list[Finding]:
    """Compare with the asset's last few batches of this profile, if there are any."""
    earlier = [
        batch
        for batch in manifest.batches
        if (batch.asset, batch.status, batch.partition.profile)
        == (asset, "published", partition.profile)
        and batch.partition.day < partition.day
    ]
    earlier.sort(key=lambda batch: batch.partition.day)
    files = {
        "staged": parquet_files(staged, "episodes"),
        "earlier": parquet_files(
            (home / f for b in earlier[-_NIGHTS:] for f in b.files), "episodes"
        ),
    }
    if not all(files.values()):
        return []
    with scratch_database() as connection:
        for name, paths in files.items():
            connection.execute(f"CREATE VIEW {name} AS FROM {scan(paths)}")
        compared = connection.execute(read_sql("drift")).fetchall()
    shifts = [shift for shift, drifted in compared if drifted]
    finding = Finding("episodes", "resembles the nights before", severity="warning")
    return [finding.add(len(compared), len(shifts), shifts)]

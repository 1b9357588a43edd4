"""Warning when a night's episodes differ from those of the nights before."""

from collections.abc import Sequence
from pathlib import Path

from arenalab.warehouse.findings import Finding
from arenalab.warehouse.integrity import damage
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
    logs = [file for batch in earlier[-_NIGHTS:] for file in batch.files_of("episodes")]
    damaged = [file for file in logs if damage(home, manifest.digests, file)]
    intact = Finding("episodes", "the nights before are intact", severity="warning")
    findings = [intact.add(len(logs), len(damaged), damaged)] if damaged else []
    files = {
        "staged": parquet_files(staged, "episodes"),
        "earlier": [str(home / file) for file in logs if file not in damaged],
    }
    if not all(files.values()):
        return findings
    with scratch_database() as connection:
        for name, paths in files.items():
            connection.execute(f"CREATE VIEW {name} AS FROM {scan(paths)}")
        compared = connection.execute(read_sql("drift")).fetchall()
    shifts = [shift for shift, drifted in compared if drifted]
    finding = Finding("episodes", "resembles the nights before", severity="warning")
    return [*findings, finding.add(len(compared), len(shifts), shifts)]

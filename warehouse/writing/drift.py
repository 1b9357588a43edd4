"""Warning when a night's episodes differ from those of the nights before."""

from collections.abc import Sequence
from pathlib import Path

from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.integrity import damage
from arenalab.warehouse.tables.queries import parquet_files, read_sql, scratch_database
from arenalab.warehouse.writing.findings import Finding

_NIGHTS = 7


def check_drift(
    ledger: Ledger, asset: str, partition: Partition, staged: Sequence[Path]
) -> list[Finding]:
    """Compare with the asset's last few batches of this profile, if there are any."""
    query = """SELECT batch_id FROM batches WHERE (asset, profile, status) = (?, ?, 'published')
        AND day < ? ORDER BY day DESC, written_at DESC LIMIT ?"""
    ids = ledger.rows(query, asset, partition.profile, str(partition.day), _NIGHTS)
    earlier = (batch for (batch_id,) in reversed(ids) for batch in ledger.find(batch_id=batch_id))
    home, logs = ledger.home, [file for batch in earlier for file in batch.files_of("episodes")]
    damaged = [file for file in logs if damage(home, ledger.digests([file]), file)]
    intact = Finding("episodes", "the nights before are intact", severity="warning")
    findings = [intact.add(len(logs), len(damaged), damaged)] if damaged else []
    files = {
        "staged": parquet_files(staged, "episodes"),
        "earlier": [str(home / file) for file in logs if file not in damaged],
    }
    if not all(files.values()):
        return findings
    with scratch_database(**files) as connection:
        compared = connection.execute(read_sql("drift")).fetchall()
    shifts = [shift for shift, drifted in compared if drifted]
    finding = Finding("episodes", "resembles the nights before", severity="warning")
    return [*findings, finding.add(len(compared), len(shifts), shifts)]

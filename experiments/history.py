"""What a run inherits. Run seeds share nothing, so that their results are independent."""

from collections.abc import Collection

from arenalab.warehouse.ledger.batches import Batch, Partition
from arenalab.warehouse.ledger.database import Ledger


def earlier_nights(ledger: Ledger, partition: Partition, assets: Collection[str]) -> list[Batch]:
    """These assets' batches of the same profile and seed, from earlier days, oldest first."""
    day, profile, seed = partition.key
    batches = [
        batch
        for asset in set(assets)
        for batch in ledger.find(asset=asset, profile=profile, run_seed=seed, status="published")
        if batch.partition.day < day
    ]
    return sorted(batches, key=lambda batch: (batch.partition.day, batch.asset))


def previous_run(ledger: Ledger, partition: Partition, asset: str) -> list[Batch]:
    """The newest of those of one asset, if there is one."""
    return earlier_nights(ledger, partition, [asset])[-1:]

"""What a run inherits from the runs before it."""

from collections.abc import Collection

from arenalab.warehouse.ledger.batches import Batch, Partition
from arenalab.warehouse.ledger.database import Ledger


def earlier_nights(ledger: Ledger, partition: Partition, assets: Collection[str]) -> list[Batch]:
    """These assets' batches of the same profile and seed, from earlier days, oldest first."""
    return [
        batch
        for batch in _before(ledger, partition, assets)
        if batch.partition.run_seed == partition.run_seed
    ]


def previous_run(ledger: Ledger, partition: Partition, asset: str) -> list[Batch]:
    """The asset's batch from the profile's last run before this one, if there was one."""
    return _before(ledger, partition, [asset])[-1:]


def _before(ledger: Ledger, partition: Partition, assets: Collection[str]) -> list[Batch]:
    batches = [
        batch
        for batch in ledger.batches
        if batch.asset in assets
        and (batch.status, batch.partition.profile) == ("published", partition.profile)
        and _order(batch.partition) < _order(partition)
    ]
    return sorted(batches, key=lambda batch: (_order(batch.partition), batch.asset))


def _order(partition: Partition) -> tuple[int, int]:
    return partition.day.toordinal(), partition.run_seed

"""What every asset of a run works with."""

from dataclasses import dataclass

from arenalab.experiments.plan import Profile
from arenalab.experiments.workers import Workers
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse


@dataclass(frozen=True)
class Lab:
    """A run's profile and partition, its warehouse and its worker processes."""

    profile: Profile
    partition: Partition
    store: Warehouse
    workers: Workers
    learners: tuple[str, ...] = ()
    """The only learners to train, by policy name. By default, all."""

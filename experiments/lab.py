"""What every asset of a run works with."""

from dataclasses import dataclass

from arenalab.experiments.plan import Profile
from arenalab.experiments.workers import Workers
from arenalab.warehouse.store import Warehouse


@dataclass(frozen=True)
class Lab:
    """A run's profile and seed, its warehouse and its worker processes."""

    profile: Profile
    run_seed: int
    store: Warehouse
    workers: Workers

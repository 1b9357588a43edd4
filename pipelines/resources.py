"""The resource of a run, which the Launchpad shows."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

import dagster as dg
from pydantic import Field

from arenalab._errors import InputError, did_you_mean
from arenalab.assets.failures import plain_failures
from arenalab.experiments.home_settings import HomeSettings
from arenalab.experiments.lab import Lab
from arenalab.experiments.memory import check_memory
from arenalab.experiments.partition_lock import partition_lock
from arenalab.experiments.plan import Profile
from arenalab.experiments.profiles.by_name import load_and_remember, load_by_name
from arenalab.experiments.workers import Workers, usable_cores
from arenalab.pipelines.attempts import partition_of
from arenalab.pipelines.partitions import run_tags
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep.housekeeping import first_kept_day, tidy


class RunSettings(dg.ConfigurableResource[Lab]):
    """How to run. The day, the profile and the seed are the partition's."""

    profile: str = Field(
        default="", description="The full path of the partition's profile, if it has never run."
    )
    learners: list[str] = Field(
        default=[], description="Train only these, as in [dqn], and keep the other models."
    )
    cluster: str = Field(default="", description="A dask scheduler's address, or empty for none.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Lab]:
        """Check the profile, free disk space, and keep worker processes while the run lasts."""
        assert context.run is not None
        assert context.instance is not None
        with ExitStack() as stack:
            with plain_failures():
                partition, store = partition_of(context.run), Warehouse()
                context.instance.add_run_tags(context.run.run_id, run_tags(partition))
                stack.enter_context(partition_lock(store.home, partition))
                profile = self._profile(store, partition)
                check_memory(profile)
                settings = HomeSettings.read()
                today = min(settings.today(), partition.day)  # a backfill reads the days before it
                tidy(store, first_kept_day(store, settings.keep_step_days, today))
                workers = Workers(usable_cores(), self.cluster, settings.stall_minutes)
                stack.enter_context(closing(workers))
            yield Lab(profile, partition, store, workers, tuple(self.learners))

    def _profile(self, store: Warehouse, partition: Partition) -> Profile:
        if not self.profile:
            profile = load_by_name(store.home, partition.profile)
        elif (profile := load_and_remember(store.home, self.profile)).name != partition.profile:
            raise InputError(
                f'This partition is of the profile "{partition.profile}", not "{profile.name}". '
                "The job add_partitions adds another profile's."
            )
        known = profile.learners.keys()
        for name in set(self.learners) - known:
            raise InputError(f'{profile.name} has no learner "{name}".{did_you_mean(name, known)}')
        return profile

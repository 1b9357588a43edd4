"""The resource of a run, which the Launchpad shows."""

from collections.abc import Iterable, Iterator, Set
from contextlib import ExitStack, closing, contextmanager

import dagster as dg
from pydantic import Field

from arenalab._errors import InputError, did_you_mean
from arenalab.assets.failures import plain_failures
from arenalab.assets.keys import asset_key, games_of
from arenalab.experiments.home_settings import HomeSettings
from arenalab.experiments.lab import Lab
from arenalab.experiments.memory import check_memory
from arenalab.experiments.partition_keys import read_key
from arenalab.experiments.partition_lock import partition_lock
from arenalab.experiments.plan import Profile
from arenalab.experiments.profiles.by_name import check_known, load_and_remember, load_by_name
from arenalab.experiments.workers import Workers, usable_cores
from arenalab.pipelines.attempts import key_of, partition_of, planned_assets
from arenalab.pipelines.partitions import add, remove, run_tags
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
                store, assets = Warehouse(), planned_assets(context.instance, context.run)
                partition = self._partition(context.instance, context.run, store)
                add(context.instance, [partition], games_of(map(asset_key, assets)))
                context.instance.add_run_tags(context.run.run_id, run_tags(partition))
                stack.enter_context(partition_lock(store.home, partition))
                profile = self._profile(store, partition)
                _check_learners(profile, self.learners, assets)
                check_memory(profile)
                settings = HomeSettings.read()
                today = min(settings.today(), partition.day)  # a backfill reads the days before it
                tidy(store, first_kept_day(store, settings.keep_step_days, today))
                workers = Workers(usable_cores(), self.cluster, settings.stall_minutes)
                stack.enter_context(closing(workers))
            yield Lab(profile, partition, store, workers, tuple(self.learners))

    def _partition(
        self, instance: dg.DagsterInstance, run: dg.DagsterRun, store: Warehouse
    ) -> Partition:
        """A mistyped one is removed, as it would show as failed on every asset for good."""
        try:
            partition = partition_of(run)
            if not self.profile:
                check_known(store.home, partition.profile)
        except InputError:
            if not ((named := read_key(key_of(run))) and store.ledger().published(named)):
                remove(instance, key_of(run))
            raise
        return partition

    def _profile(self, store: Warehouse, partition: Partition) -> Profile:
        if not self.profile:
            profile = load_by_name(store.home, partition.profile)
        elif (profile := load_and_remember(store.home, self.profile)).name != partition.profile:
            raise InputError(
                f'This partition is of the profile "{partition.profile}", not "{profile.name}". '
                "The job add_partitions adds another profile's."
            )
        return profile


def _check_learners(profile: Profile, learners: Iterable[str], assets: Set[str]) -> None:
    for name in learners:
        if name not in profile.learners:
            hint = did_you_mean(name, profile.learners)
            raise InputError(f'{profile.name} has no learner "{name}".{hint}')
        if not profile.learners[name] & assets:
            trainers = " or ".join(sorted(profile.learners[name]))
            raise InputError(f'No asset of this run trains "{name}". Materialise {trainers}.')

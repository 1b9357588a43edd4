"""The one resource of a run, which the Launchpad shows."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import dagster as dg
from pydantic import Field

from arenalab.experiments.home_settings import HomeSettings
from arenalab.experiments.lab import Lab
from arenalab.experiments.profiles.loading import load_profile
from arenalab.experiments.workers import Workers, usable_cores
from arenalab.pipelines.liveness import alive
from arenalab.sims.errors import InputError
from arenalab.warehouse.housekeeping import tidy
from arenalab.warehouse.store import Warehouse


class RunSettings(dg.ConfigurableResource[Lab]):
    """What to run. Rows are kept apart by day, profile and seed."""

    profile: str = Field(description="smoke, quick, full, or the full path of a profile file.")
    seed: int = Field(default=0, description="The run seed, from which all other seeds derive.")
    cluster: str = Field(default="", description="A dask scheduler's address, or empty for none.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Lab]:
        """Check the profile, free disk space, and keep worker processes while the run lasts."""
        try:
            profile, store = load_profile(self.profile), Warehouse()
            tidy(store, HomeSettings.read().keep_steps_from())
            workers = Workers(usable_cores(), self.cluster)
        except InputError as error:
            raise dg.Failure(str(error), allow_retries=False) from None
        with closing(workers), alive(str(context.run and context.run.run_id)):
            yield Lab(profile, self.seed, store, workers)

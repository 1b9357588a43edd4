"""The one resource of a run, which the Launchpad shows."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import dagster as dg
from pydantic import Field

from assets.work.lab import Lab
from assets.work.workers import Workers, usable_cores
from pipelines.profiles.loading import load_profile
from sims.errors import InputError
from warehouse.store import Warehouse


class RunSettings(dg.ConfigurableResource[Lab]):
    """What to run. Rows are kept apart by day, profile and seed."""

    profile: str = Field(description="smoke, quick, full, or the full path of a profile file.")
    seed: int = Field(default=0, description="The run seed, from which all other seeds derive.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Lab]:
        """Check the profile, and keep worker processes for as long as the run lasts."""
        try:
            profile = load_profile(self.profile)
        except InputError as error:
            raise dg.Failure(str(error), allow_retries=False) from None
        with closing(Workers(usable_cores())) as workers:
            yield Lab(profile, self.seed, Warehouse(), workers)

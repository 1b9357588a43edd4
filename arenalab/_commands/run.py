"""Materialise every asset for one day, and print the results.

examples:
  arenalab run
  arenalab run --profile full --only nethack --seed 1
  arenalab run --profile mine.toml --day 2026-03-01
"""

import argparse
import logging
import sys
from pathlib import Path

from arenalab._commands import arguments
from arenalab.sims.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("--profile", metavar="NAME|FILE", help="smoke, quick (default) or full")
    parser.add_argument("--only", choices=["nethack", "battlegrounds"], help="one game alone")
    parser.add_argument("--day", type=arguments.day, metavar="YYYY-MM-DD", help="default: today")
    parser.add_argument("--seed", type=arguments.seed, default=0, metavar="N", help="default: 0")
    parser.add_argument("--cluster", metavar="ADDRESS", help="a dask scheduler to play on")


def execute(given: argparse.Namespace) -> int:
    """Check the input before Dagster is loaded, so that a mistake is refused at once."""
    from arenalab._commands.summary import print_summary
    from arenalab.experiments.home_settings import FIRST_DAY, HomeSettings
    from arenalab.experiments.profiles.loading import BUILT_IN, load_profile
    from arenalab.experiments.workers import progress_log
    from arenalab.warehouse.manifest import Partition
    from arenalab.warehouse.store import Warehouse

    settings, store = HomeSettings.read(), Warehouse()
    day, source = given.day or settings.today(), given.profile or settings.profile
    if not FIRST_DAY <= day <= settings.today():
        raise InputError(f"--day {day} is not from {FIRST_DAY} through today, {settings.today()}.")
    profile = load_profile(source)
    partition = Partition(day=day, profile=profile.name, run_seed=given.seed)
    store.manifest()

    progress_log.addHandler(logging.StreamHandler())
    progress_log.setLevel(logging.INFO)
    progress_log.propagate = False
    progress_log.info("Running profile %s for %s with seed %d.", profile.name, day, given.seed)

    from arenalab.pipelines.launching import run_job

    source = source if source in BUILT_IN else str(Path(source).expanduser().resolve())
    if failures := run_job(
        source, profile, partition, given.only, given.cluster or settings.cluster
    ):
        print("arenalab: the run failed.", *failures, sep="\n", file=sys.stderr)
        print("Run it again to go on from the assets that it finished.", file=sys.stderr)
        return 1
    print_summary(store, partition, given.only)
    return 0

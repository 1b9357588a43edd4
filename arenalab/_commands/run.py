"""Materialise every asset for one day, and print the results.

examples:
  arenalab run
  arenalab run --profile full --only nethack --seed 1
  arenalab run --profile mine.toml --day 2026-03-01
  arenalab run --select offline_cql --select nethack_results
"""

import argparse
import logging
import sys
from pathlib import Path

from arenalab._commands import arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("--profile", metavar="NAME|FILE", help="smoke, quick (default) or full")
    parser.add_argument("--only", choices=["nethack", "battlegrounds"], help="one game alone")
    parser.add_argument("--day", type=arguments.day, metavar="YYYY-MM-DD", help="default: today")
    parser.add_argument("--seed", type=arguments.seed, default=0, metavar="N", help="default: 0")
    parser.add_argument("--cluster", metavar="ADDRESS", help="a dask scheduler to play on")
    parser.add_argument(
        "--select", action="append", default=[], metavar="NAME", help="only this asset or learner"
    )


def execute(given: argparse.Namespace) -> int:
    """Check the input before Dagster is loaded, so that a mistake is refused at once."""
    from arenalab._commands.summary import print_summary
    from arenalab.experiments.home_settings import HomeSettings
    from arenalab.experiments.partition_keys import check_day
    from arenalab.experiments.profiles.loading import BUILT_IN, load_profile
    from arenalab.experiments.workers import progress_log
    from arenalab.warehouse.manifest import Partition
    from arenalab.warehouse.store import Warehouse

    settings, store = HomeSettings.read(), Warehouse()
    day, source = given.day or settings.today(), given.profile or settings.profile
    check_day(day, "--day")
    profile = load_profile(source)
    partition = Partition(day=day, profile=profile.name, run_seed=given.seed)
    store.manifest()

    progress_log.addHandler(logging.StreamHandler())
    progress_log.setLevel(logging.INFO)
    progress_log.propagate = False
    progress_log.info("Running profile %s for %s with seed %d.", profile.name, day, given.seed)

    from arenalab.pipelines.launching import Request, run_job

    source = source if source in BUILT_IN else str(Path(source).expanduser().resolve())
    request = Request(source, given.only, given.select, given.cluster or settings.cluster)
    if failures := run_job(profile, partition, request):
        print("arenalab: the run failed.", *failures, sep="\n", file=sys.stderr)
        print("Run it again to go on from the assets that it finished.", file=sys.stderr)
        return 1
    print_summary(store, partition, given.only)
    manifest = store.manifest()
    if stale := [a for a, b in manifest.published(partition).items() if manifest.is_stale(b)]:
        progress_log.warning("Stale, as their inputs have changed since: %s.", ", ".join(stale))
    return 0

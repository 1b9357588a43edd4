"""Materialise every asset for one day or several, and print the results.

examples:
  arenalab run
  arenalab run --profile full --only nethack --seed 1
  arenalab run --profile mine.toml --day 2026-03-01
  arenalab run --nights 6
  arenalab run --select offline_cql
  arenalab run --stale
"""

import argparse
import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from arenalab._commands import arguments
from arenalab._errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "--profile", metavar="NAME|FILE", help="smoke, quick (default), climb or full"
    )
    parser.add_argument("--only", choices=["nethack", "battlegrounds"], help="one game alone")
    parser.add_argument("--day", type=arguments.day, metavar="YYYY-MM-DD", help="default: today")
    parser.add_argument(
        "--nights",
        type=arguments.whole_number(1, 36_500),
        default=1,
        metavar="N",
        help="run N days in order, ending at --day",
    )
    parser.add_argument("--seed", type=arguments.seed, default=0, metavar="N", help="default: 0")
    parser.add_argument("--cluster", metavar="ADDRESS", help="a dask scheduler to play on")
    parser.add_argument(
        "--select",
        action="append",
        default=[],
        metavar="NAME",
        help="only this asset, or this learner and all that depends on it",
    )
    parser.add_argument(
        "--stale", action="store_true", help="bring every stale batch up to date, and run no more"
    )


def execute(given: argparse.Namespace) -> int:
    """Check the input before Dagster is loaded, so that a mistake is refused at once."""
    from arenalab._commands.summary import print_summary
    from arenalab.experiments.home_settings import HomeSettings
    from arenalab.experiments.memory import check_memory
    from arenalab.experiments.notifying import check_url
    from arenalab.experiments.outcomes import make_known, refusal, tell_of_full_disk
    from arenalab.experiments.partition_keys import check_day
    from arenalab.experiments.profiles.by_name import check_name_is_free
    from arenalab.experiments.profiles.loading import BUILT_IN, load_profile
    from arenalab.experiments.workers import progress_log
    from arenalab.warehouse.ledger.batches import Partition
    from arenalab.warehouse.store import Warehouse
    from arenalab.warehouse.upkeep.space import shortage

    settings, store = HomeSettings.read(), Warehouse()
    check_url(settings.notify)
    if full := shortage(store.home):
        tell_of_full_disk(full, settings.notify)
        raise OSError(full)
    if given.stale:
        return _update_stale(given, given.cluster or settings.cluster)
    day, source = given.day or settings.today(), given.profile or settings.profile
    check_day(day, "--day")
    days = [day - timedelta(back) for back in reversed(range(given.nights))]
    check_day(days[0], f"--nights {given.nights}: the first day")
    try:
        profile = load_profile(source)
        check_memory(profile)
    except InputError as error:
        if store.home.exists() and Path(source).expanduser().is_file():  # and no mistyped name
            failed = refusal(store, days[0], source, given.seed, "command", error)
            make_known(store, [failed], settings.notify)
        raise
    nights = [Partition(day=day, profile=profile.name, run_seed=given.seed) for day in days]
    store.ledger()
    check_name_is_free(store.home, profile, source)
    _show_progress()

    def show_results(night: Partition) -> None:
        if len(nights) > 1:
            print(f"\nNight {nights.index(night) + 1} of {len(nights)}: {night.day}")
        print_summary(store, night, given.only)
        sys.stdout.flush()
        ledger = store.ledger()
        if stale := [a for a, b in ledger.published(night).items() if ledger.is_stale(b)]:
            progress_log.warning(
                "Stale, as their inputs have changed since: %s. `arenalab run --stale` mends them.",
                ", ".join(stale),
            )

    with _lasting_objects():
        import arenalab.warehouse.writing.validation  # noqa: F401  # the first batch would import it
        from arenalab.pipelines.launching import Request, run_nights

    source = source if source in BUILT_IN else str(Path(source).expanduser().resolve())
    request = Request(source, given.only, given.select, given.cluster or settings.cluster)
    if failures := run_nights(profile, nights, request, show_results):
        print("arenalab: the run failed.", *failures, sep="\n", file=sys.stderr)
        print("Run it again to go on from the assets that it finished.", file=sys.stderr)
        return 1
    return 0


def _update_stale(given: argparse.Namespace, cluster: str) -> int:
    if given.profile or given.day or given.only or given.select or given.seed or given.nights > 1:
        raise InputError("--stale finds its own runs and assets, so it goes only with --cluster.")
    _show_progress()
    with _lasting_objects():
        from arenalab.pipelines.launching import run_stale

    if failures := run_stale(cluster):
        print("arenalab: some batches are still stale.", *failures, sep="\n", file=sys.stderr)
        return 1
    print("Nothing is stale.")
    return 0


def _show_progress() -> None:
    from arenalab.experiments.workers import progress_log

    progress_log.addHandler(logging.StreamHandler())
    progress_log.setLevel(logging.INFO)
    progress_log.propagate = False


@contextmanager
def _lasting_objects() -> Iterator[None]:
    """Spare the garbage collector the 400,000 objects of Dagster and Great Expectations."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

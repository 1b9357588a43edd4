"""Free disk space now, even on a disk that is full. Results and models always stay.

examples:
  arenalab clean
  arenalab clean --keep-step-days 7
"""

import argparse

from arenalab._commands import arguments

_DISPOSABLE = ("quarantine", "lost+found", "tensorboard", "checkpoints")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "--keep-step-days",
        type=arguments.whole_number(0, 36_500),
        metavar="N",
        help="also drop the steps of all but the last N nights (default: as in settings.toml)",
    )


def execute(given: argparse.Namespace) -> int:
    """Delete what was replaced or forgotten, and say what else could go."""
    from arenalab.experiments.home_settings import HomeSettings
    from arenalab.warehouse.store import Warehouse
    from arenalab.warehouse.upkeep.doctor import disk_use
    from arenalab.warehouse.upkeep.housekeeping import clean, first_kept_day

    store, settings = Warehouse(), HomeSettings.read()
    store.published()
    days = settings.keep_step_days if given.keep_step_days is None else given.keep_step_days
    before = disk_use(store.home)
    if not clean(store, first_kept_day(store, days, settings.today())):
        print("A run is under way, so the files that it may be reading stay until it ends.")
    after = disk_use(store.home)
    print(f"Freed {(before - after).total() / 1e6:,.1f} MB of {store.home}.")
    if days is None:
        print(f"Steps take {after['data/steps'] / 1e6:,.1f} MB. --keep-step-days drops old ones.")
    for name in _DISPOSABLE:
        if after[name]:
            print(f"You can delete {store.home / name}, which takes {after[name] / 1e6:,.1f} MB.")
    return 0

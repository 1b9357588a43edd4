"""Unpublish one run: its episodes, models and results.

examples:
  arenalab forget --day 2026-03-01 --profile quick
  arenalab forget --day 2026-03-01 --profile mine --seed 2
"""

import argparse

from arenalab._commands import arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("--day", type=arguments.day, required=True, metavar="YYYY-MM-DD")
    parser.add_argument("--profile", required=True, metavar="NAME", help="as in the tables")
    parser.add_argument("--seed", type=arguments.seed, default=0, metavar="N", help="default: 0")


def execute(given: argparse.Namespace) -> int:
    """Wait for a run of that partition to end, and then take its rows out everywhere."""
    from arenalab.experiments.partition_keys import in_words
    from arenalab.experiments.partition_lock import partition_lock
    from arenalab.warehouse.ledger.batches import Partition
    from arenalab.warehouse.store import Warehouse
    from arenalab.warehouse.upkeep.housekeeping import clean, make_room
    from arenalab.warehouse.upkeep.repair import forget
    from arenalab.warehouse.upkeep.space import shortage

    store = Warehouse()
    store.published()
    partition = Partition(day=given.day, profile=given.profile, run_seed=given.seed)
    if is_full := bool(shortage(store.home)):
        make_room(store)
    with partition_lock(store.home, partition):
        gone = forget(store, partition)
        print(f"Unpublished {len(gone)} batches of {in_words(partition)}.", flush=True)
        is_deleted = is_full and clean(store)

        from arenalab.pipelines.mirror import show_withdrawal

        show_withdrawal(store, gone)
    if is_deleted:
        print("Deleted their files, but for those that later runs use.")
    else:
        print("`arenalab clean`, or a run a day from now, deletes files that no other run uses.")
    return 0

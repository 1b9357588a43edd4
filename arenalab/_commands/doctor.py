"""Check every stored file, and show disk use. Exit status 1 if anything is damaged.

examples:
  arenalab doctor
  arenalab doctor --repair
"""

import argparse
import shlex
import shutil
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arenalab.warehouse.ledger.database import Ledger
    from arenalab.warehouse.store import Warehouse
    from arenalab.warehouse.upkeep.doctor import Diagnosis
    from arenalab.warehouse.upkeep.repair import Repair


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "--repair", action="store_true", help="rebuild the ledger, and unpublish what is damaged"
    )


def execute(given: argparse.Namespace) -> int:
    """A repair leaves the home sound, so it ends with status 0."""
    from arenalab.warehouse.store import Warehouse
    from arenalab.warehouse.upkeep.doctor import check
    from arenalab.warehouse.upkeep.housekeeping import make_room
    from arenalab.warehouse.upkeep.repair import repair
    from arenalab.warehouse.upkeep.space import shortage

    store = Warehouse()
    if not store.home.exists():
        print(f"{store.home} does not exist yet, so there is nothing to check.")
        return 0
    _print_disk_use(store.home)
    if given.repair and shortage(store.home):
        make_room(store)
    done = repair(store) if given.repair else None
    found = done.diagnosis if done else check(store.home)
    _print_faults(found)
    if not found.faults:
        print(f"{store.home} is sound: {len(found.ledger.needed):,} files checked.")
    elif done is None:
        print("The home is not sound. `arenalab doctor --repair` mends it, and deletes no data.")
        return 1
    else:
        from arenalab.pipelines.mirror import show_withdrawal

        _print_repair(done)
        _print_reruns(store.home, store.ledger(), done)
        _mend_games(store, done)
        show_withdrawal(store, [*done.unpublished, *done.reduced])
        print("The home is sound now.")
    return 0


def _print_disk_use(home: Path) -> None:
    from arenalab.warehouse.upkeep.doctor import disk_use

    sizes = disk_use(home)
    large = [(name, size) for name, size in sizes.most_common() if size >= sizes.total() / 100]
    rest = sizes.total() - sum(size for _, size in large)
    totals = ("in all", sizes.total()), ("free on this disk", shutil.disk_usage(home).free)
    for name, size in (*large, ("other files", rest), *totals):
        print(f"{size / 1e6:12,.1f} MB  {name}")
    print()


def _print_faults(found: "Diagnosis") -> None:
    owners = {file: batch for batch in found.ledger.batches for file in batch.files}
    for file, cause in found.faults.items():
        batch = owners.get(file)
        run = ", {}, profile {}, seed {}".format(*batch.partition.key) if batch else ""
        owner = f" ({batch.asset}{run * bool(batch.partition.profile)})" if batch else ""
        print(f"{file} {cause}{owner}.")


def _print_repair(done: "Repair") -> None:
    from arenalab.warehouse.ledger.database import LEDGER_NAME

    print()
    if LEDGER_NAME in done.diagnosis.faults:
        print("Rebuilt the ledger from the records in data/.")
    if done.unpublished:
        print(f"Batches unpublished: {len(done.unpublished):,}.")
    if done.folder:
        print(f"Files moved to {done.folder}: {len(done.set_aside):,}.")


def _mend_games(store: "Warehouse", done: "Repair") -> None:
    """A game's row holds its whole record, from which its turns are worked out again."""
    from arenalab.analysis.battlegrounds.recorded import ASSET, REVIEWS, lost_games, stored_games
    from arenalab.experiments.importing import import_games, remove_games
    from arenalab.sims.battlegrounds.formats.recorded.record import Game

    hurt = {batch.asset for batch in (*done.unpublished, *done.reduced)}
    if ASSET in hurt:
        lost, games = sorted(lost_games(store)), stored_games(store).values()
        import_games(store, [Game.from_json(own.game["record"]) for own in games if not own.turns])
        remove_games(store, [])  # which publishes them without the turns and reviews of lost games
        print(f"Imported games that are whole: {len(games):,}.")
        if any(file.startswith(f"data/{ASSET}/") for file in done.diagnosis.faults):
            print("Import the damaged ones again with `arenalab import`.", *lost)
    if REVIEWS in hurt:
        print("Some reviews were damaged. Materialise recorded_reviews to make them again.")


def _print_reruns(home: Path, ledger: "Ledger", done: "Repair") -> None:
    """The assets that lost rows, and those that were computed from them."""
    assets = defaultdict(list)
    for batch in (*done.unpublished, *done.reduced):
        assets[batch.partition].append(batch.asset)
    for partition in sorted(assets, key=lambda partition: partition.key):
        day, profile, seed = partition.key
        if not profile:
            continue
        stale = [a for a, b in ledger.published(partition).items() if ledger.is_stale(b)]
        link = home / "profile_links" / f"{profile}.toml"
        source = shlex.quote(str(link.resolve()) if link.exists() else profile)
        chosen = " ".join(f"--select {a}" for a in dict.fromkeys([*assets[partition], *stale]))
        print(f"To rerun: arenalab run --profile {source} --day {day} --seed {seed} {chosen}")

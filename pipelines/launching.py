"""Running the main job in this process, and going on with one that was interrupted."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import dagster as dg

from arenalab._errors import InputError, did_you_mean
from arenalab._files import is_locked, replacing
from arenalab.assets.keys import asset_key, asset_name
from arenalab.experiments.failed_code import failed_tables
from arenalab.experiments.partition_keys import in_words
from arenalab.experiments.partition_lock import partition_lock
from arenalab.experiments.plan import Profile
from arenalab.experiments.workers import progress_log
from arenalab.pipelines.attempts import COMMAND_TAG, failures, was_interrupted
from arenalab.pipelines.definitions import definitions
from arenalab.pipelines.instance import open_instance, ui_folder
from arenalab.pipelines.mirror import mirror_games, rename_partitions
from arenalab.pipelines.ordering import wait_for_queue
from arenalab.pipelines.partitions import add
from arenalab.pipelines.updating import dependents, updates
from arenalab.sims.seeds import named_seed
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep.space import shortage
from arenalab.warehouse.writing.findings import USER_CODE


class Request(NamedTuple):
    """What the command line asks of a run."""

    source: str
    """The name or file that the profile was loaded from."""
    only: str | None
    select: Sequence[str]
    """Names of assets or of learners. By default, every asset of the job."""
    cluster: str


def run_nights(
    profile: Profile,
    nights: Sequence[Partition],
    request: Request,
    show_results: Callable[[Partition], None],
) -> list[str]:
    """Run the partitions in order until one fails, and return what failed.

    The nights stay locked until their results are shown, so those are never another run's.
    """
    store, job = Warehouse(), definitions.resolve_job_def(request.only or "everything")
    assets = {asset_name(key): key for key in job.asset_layer.executable_asset_keys}
    chosen, learners = _select(profile, assets, request.select)
    attempt = named_seed(*nights, profile.hash, *profile.code_files, request.only, *request.select)
    marker = store.home / "unfinished" / f"{attempt:016x}"
    if is_locked(ui_folder(store.home)):
        with open_instance(store.home) as instance:
            wait_for_queue(instance, store.home, nights[0])
    with partition_lock(store.home, nights[0]):
        for night in nights:
            progress_log.info(
                "Running profile %s for %s with seed %d.", night.profile, night.day, night.run_seed
            )
            finished = _finished_since(store, night, profile, _first_start(marker))
            if finished:
                progress_log.info(
                    "Going on from an unfinished run, which has %s.", ", ".join(finished)
                )
            due, trained = _with_dependents(store, profile, night, chosen, learners)
            due = due.intersection(assets) - set(finished)
            wanted = [assets[name] for name in due]
            trained = [name for name in trained if profile.learners[name] & due]
            config = {"profile": request.source, "learners": trained, "cluster": request.cluster}
            if wanted and (causes := _execute(store, job, night, wanted, config)):
                if _with_failed_code(store, night) & due:  # the other policies have results
                    show_results(night)
                return causes
            show_results(night)
        marker.unlink(missing_ok=True)
    return []


def run_stale(cluster: str) -> list[str]:
    """Bring every stale batch up to date, in order of day, and return what failed."""
    store, job, causes = Warehouse(), definitions.resolve_job_def("everything"), []
    for night, assets in updates(store.ledger()).items():
        progress_log.info("Bringing %s up to date.", in_words(night))
        with partition_lock(store.home, night):
            keys = [asset_key(name) for name in assets]
            failed = _execute(store, job, night, keys, {"cluster": cluster})
        causes += [f"{in_words(night)}: {cause}" for cause in failed]
    return causes


def _execute(
    store: Warehouse,
    job: dg.JobDefinition,
    partition: Partition,
    assets: Sequence[dg.AssetKey],
    config: Mapping[str, object],
) -> list[str]:
    with _full_disk_named(store), open_instance(store.home) as instance:
        rename_partitions(instance, store)
        mirror_games(instance, store)
        (key,) = add(instance, [partition])
        whole = set(assets) == set(job.asset_layer.executable_asset_keys)
        result = job.execute_in_process(
            partition_key=key,
            asset_selection=None if whole else assets,
            instance=instance,
            raise_on_error=False,
            tags={COMMAND_TAG: "run"},
            run_config={
                "resources": {"run": {"config": config}},
                "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
            },
        )
        causes = failures(instance, result.run_id)
        if not result.success and (not causes or was_interrupted(instance, result.run_id)):
            raise KeyboardInterrupt
    return causes


@contextmanager
def _full_disk_named(store: Warehouse) -> Iterator[None]:
    """Dagster's own history fails on a full disk with errors of every kind."""
    try:
        yield
    except Exception:
        if full := shortage(store.home):
            raise OSError(full) from None
        raise


def _select(
    profile: Profile, assets: Collection[str], names: Sequence[str]
) -> tuple[set[str], list[str]]:
    """The assets that the names call for, and the learners to train if those are not all."""
    trained_by = {name: by & set(assets) for name, by in profile.learners.items()}
    known = {name: by for name, by in trained_by.items() if by} | {name: {name} for name in assets}
    names = [name.replace("/", "_") for name in names]
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or f" There are {', '.join(sorted(known))}."
            raise InputError(f'--select: this run has no asset or learner "{name}".{hint}')
    chosen = {asset for name in names for asset in known[name]}
    if set(names) <= set(assets):
        return chosen or set(assets), []
    return chosen, [name for name, by in trained_by.items() if name in names or by & set(names)]


def _with_dependents(
    store: Warehouse, profile: Profile, night: Partition, assets: set[str], learners: list[str]
) -> tuple[set[str], list[str]]:
    """Adds all that the learners outdate. A later asset that is stale anyway trains all its own."""
    if not learners:
        return assets, learners
    ledger = store.ledger()
    due = assets | dependents(assets, ledger.published(night))
    stale = {batch.asset for batch in ledger.find(**dict(night), stale=1)} & due - assets
    return due, [name for name, by in profile.learners.items() if name in learners or by & stale]


def _with_failed_code(store: Warehouse, night: Partition) -> set[str]:
    batches = store.ledger().published(night)
    return {asset for asset, batch in batches.items() if USER_CODE in failed_tables(store, batch)}


def _first_start(marker: Path) -> datetime:
    """When this run was first tried. The marker stays until it has succeeded."""
    if not marker.exists():
        with replacing(marker) as scratch:
            scratch.write_text(datetime.now(UTC).isoformat())
    return datetime.fromisoformat(marker.read_text())


def _finished_since(
    store: Warehouse, partition: Partition, profile: Profile, start: datetime
) -> list[str]:
    ledger = store.ledger()
    again = dependents(_with_failed_code(store, partition), ledger.published(partition))
    return [
        asset
        for asset, batch in ledger.published(partition).items()
        if batch.profile_hash == profile.hash and batch.written_at >= start
        if not ledger.is_stale(batch) and asset not in again
    ]

"""Showing stale batches as Unsynced, and bringing them all up to date in one action."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import dagster as dg

from arenalab.assets.keys import asset_key, asset_name, games_of
from arenalab.experiments.partition_keys import partition_key
from arenalab.pipelines.mirror import PARTITIONED_ASSETS, mirror_runs
from arenalab.pipelines.partitions import add, run_tags
from arenalab.warehouse.ledger.batches import SHARED, Batch, Partition
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.store import Warehouse

_RUNNING = dg.DefaultSensorStatus.RUNNING


def find_stale(ledger: Ledger) -> list[Batch]:
    """The batches of runs that `batches.stale` marks, in order of day."""
    causes: list[dict[str, Any]] = [{"stale": 1}, *({"code": code} for code in ledger.edited_code)]
    found = {batch for cause in causes for batch in ledger.find(status="published", **cause)}
    return sorted((b for b in found if b.partition != SHARED), key=lambda b: b.partition.key)


def updates(ledger: Ledger) -> dict[Partition, set[str]]:
    """In order of day, the assets to materialise so that nothing is stale."""
    stale: dict[Partition, set[str]] = defaultdict(set)
    for batch in find_stale(ledger):
        stale[batch.partition].add(batch.asset)
    due = {run: _with_neighbours(names, ledger.published(run)) for run, names in stale.items()}
    return {run: names for run, names in due.items() if names}  # to Dagster, none would mean all


def dependents(assets: set[str], published: dict[str, Batch]) -> set[str]:
    """These assets, the published ones that they would outdate, and the reports."""
    found = _with_neighbours(assets, published)
    return {name for name in found if name in {*assets, *published} or name.endswith("_report")}


def _with_neighbours(stale: set[str], published: dict[str, Batch]) -> set[str]:
    """Adds the unpublished assets that these need, what those would outdate, and the reports."""
    parents = {
        asset_name(asset.key): set(map(asset_name, asset.dependency_keys))
        for asset in PARTITIONED_ASSETS
        if asset.check_keys
    }
    chosen, before = stale & parents.keys(), None
    while chosen != before:
        before = set(chosen)
        chosen |= {p for name in before for p in parents[name] if p in parents} - published.keys()
        chosen |= {name for name in published if parents.get(name, set()) & before}
    return chosen | {f"{game}_report" for game in games_of(map(asset_key, chosen))}


@dg.op
def list_stale(context: dg.OpExecutionContext) -> None:
    """Says what is stale. Once it has, the sensor queue_updates starts the runs."""
    for partition, assets in (due := updates(Warehouse().ledger())).items():
        context.log.info("Queueing %s: %s.", partition_key(partition), ", ".join(sorted(assets)))
    if not due:
        context.log.info("Nothing is stale.")


@dg.job(description="Brings every stale batch up to date, with one run for each partition.")
def update_stale() -> None:
    list_stale()


def updates_sensor(job: Any) -> dg.SensorDefinition:
    """An op has no public way to queue a run, so this does it for `update_stale`."""

    @dg.run_status_sensor(
        run_status=dg.DagsterRunStatus.SUCCESS,
        monitored_jobs=[update_stale],
        request_job=job,
        default_status=_RUNNING,
    )
    def queue_updates(context: dg.RunStatusSensorContext) -> Iterator[dg.RunRequest]:
        """Queues the runs that the job update_stale asks for."""
        for partition, assets in updates(Warehouse().ledger()).items():
            (key,) = add(context.instance, [partition])
            keys = [asset_key(name) for name in sorted(assets)]
            yield dg.RunRequest(partition_key=key, asset_selection=keys, tags=run_tags(partition))

    return queue_updates


@dg.sensor(default_status=_RUNNING)
def stale_batches(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    """Marks each batch that has gone stale as Unsynced, as after an edit of your own code."""
    store = Warehouse()
    stale = {b.batch_id: partition_key(b.partition) for b in find_stale(store.ledger())}
    if changed := {key for _, key in stale.items() ^ json.loads(context.cursor or "{}").items()}:
        store.relink()
        stale |= {f"put off {key}": key for key in mirror_runs(context.instance, store, changed)}
    context.update_cursor(json.dumps(stale))
    return dg.SkipReason("This sensor starts no runs.")

"""Telling Dagster what the warehouse holds, where no run that it knows of wrote it.

That is so after an upgrade, in a home restored from a backup, and after `arenalab import`.
"""

from functools import cache

import dagster as dg

from arenalab.analysis.report.location import report_path
from arenalab.assets import recorded
from arenalab.assets.keys import asset_key, asset_name
from arenalab.assets.reporting import report_metadata
from arenalab.experiments.partition_keys import partition_key
from arenalab.pipelines.definitions import definitions
from arenalab.pipelines.partitions import add
from arenalab.warehouse.ledger.batches import SHARED
from arenalab.warehouse.store import Warehouse

_VERSION_TAG = "dagster/data_version"


def mirror_games(instance: dg.DagsterInstance, store: Warehouse) -> None:
    """Report the imported games, if they are not the ones that Dagster knows."""
    version, metadata = recorded.describe(store, recorded.NAME)
    event = instance.get_latest_materialization_event(dg.AssetKey(recorded.NAME))
    known = event and event.asset_materialization and event.asset_materialization.tags
    if not known or known.get(_VERSION_TAG) != version:
        instance.report_runless_asset_event(
            dg.AssetMaterialization(recorded.NAME, metadata=metadata, tags={_VERSION_TAG: version})
        )


def mirror_runs(instance: dg.DagsterInstance, store: Warehouse) -> None:
    """Report each published batch that Dagster lacks.

    Without a run, Dagster judges staleness by the order of the reports, so they keep the order of
    the batches. The assets that store nothing go first, and the report last.
    """
    graph, known = definitions.resolve_asset_graph(), cache(instance.get_materialized_partitions)
    batches = [
        batch
        for batch in sorted(store.ledger().batches, key=lambda batch: batch.written_at)
        if batch.status == "published" and batch.partition != SHARED
    ]
    add(instance, sorted((batch.partition for batch in batches), key=partition_key))
    missing = [
        (key, partition_key(batch.partition), batch)
        for batch in batches
        if graph.has(key := asset_key(batch.asset))
        and partition_key(batch.partition) not in known(key)
    ]

    def report(event: dg.AssetMaterialization) -> None:
        if event.partition not in known(event.asset_key):
            instance.report_runless_asset_event(event)
            known(event.asset_key).add(str(event.partition))

    published = {batch.asset for batch in batches}
    for key, partition, batch in missing:
        for parent in graph.get(key).parent_keys:
            if graph.get(parent).is_partitioned and asset_name(parent) not in published:
                report(dg.AssetMaterialization(parent, partition=partition))
        facts = {"written at": str(batch.written_at), "profile hash": batch.profile_hash}
        tags = {_VERSION_TAG: batch.version}
        report(dg.AssetMaterialization(key, partition=partition, metadata=facts, tags=tags))
    for key, partition, batch in missing:
        page = asset_key(f"{key.path[0]}_report")
        path = report_path(store.home, batch.partition.profile)
        if page in graph.get(key).child_keys and path.exists():
            report(dg.AssetMaterialization(page, None, report_metadata(path), partition))

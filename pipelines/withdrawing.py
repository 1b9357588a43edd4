"""Keeping Dagster's UI and the reports true when batches are unpublished."""

from collections.abc import Collection

import dagster as dg
from dagster._core.storage.event_log.schema import SqlEventLogStorageTable
from dagster._core.storage.event_log.sql_event_log import SqlEventLogStorage

from arenalab.analysis.report.location import report_path
from arenalab.assets.keys import asset_key
from arenalab.assets.partitions import runs
from arenalab.experiments.partition_keys import partition_key
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.mirror import mirror_games
from arenalab.warehouse.ledger.batches import SHARED, Batch
from arenalab.warehouse.store import Warehouse


def show_withdrawal(store: Warehouse, batches: Collection[Batch]) -> None:
    """Show these batches as missing. A partition with no batch left is no longer offered."""
    if batches and (store.home / "dagster").exists():
        with open_instance(store.home) as instance:
            mirror_games(instance, store)
            for partition in {batch.partition for batch in batches} - {SHARED}:
                keys = [asset_key(b.asset) for b in batches if b.partition == partition]
                if not store.ledger().published(partition):
                    keys = list(instance.get_asset_keys())
                    instance.delete_dynamic_partition(str(runs.name), partition_key(partition))
                _erase(instance, keys, partition_key(partition))
    for profile in {batch.partition.profile for batch in batches}:
        if report_path(store.home, profile).exists():
            from arenalab.analysis.report.page import write_report  # it loads matplotlib

            write_report(store, profile)


def _erase(instance: dg.DagsterInstance, keys: list[dg.AssetKey], partition: str) -> None:
    """Dagster's SQLite storage can wipe only whole assets, which would lose every night's plots."""
    storage, events = instance.event_log_storage, SqlEventLogStorageTable
    assert isinstance(storage, SqlEventLogStorage)
    own = events.c.asset_key.in_([key.to_string() for key in keys])
    with storage.index_transaction() as connection:
        connection.execute(events.delete().where(own, events.c.partition == partition))
    instance.wipe_asset_cached_status(keys)

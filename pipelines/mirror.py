"""Making Dagster's history of the assets say what the warehouse says.

They part when a batch goes stale or is unpublished, after an import, and in a restored home.
"""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

import dagster as dg
from sqlalchemy.exc import IntegrityError

from arenalab._files import locked
from arenalab.analysis.report.location import report_path
from arenalab.assets import recorded
from arenalab.assets.battlegrounds import battlegrounds_assets
from arenalab.assets.checks import stored_checks
from arenalab.assets.keys import asset_name, games_of
from arenalab.assets.metadata import origin_metadata
from arenalab.assets.nethack import nethack_assets
from arenalab.assets.partitions import runs
from arenalab.assets.provenance import DATA_VERSION, provenance, provenance_of
from arenalab.assets.reporting import report_metadata
from arenalab.experiments.partition_keys import partition_key, read_key
from arenalab.pipelines.dagster_internals import plan_again, unfinished_runs
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.old_names import new_names
from arenalab.pipelines.partitions import add, remove
from arenalab.warehouse.ledger.batches import SHARED, Batch
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.store import Warehouse

PARTITIONED_ASSETS = (*nethack_assets, *battlegrounds_assets)

_Records = dict[str, dg.EventLogRecord]
"""An asset's newest materialisation of each partition, oldest first."""

_CHECKED = 7
"""So many of an asset's batches get their checks again, as an event takes 20 ms to store."""


def mirror_games(instance: dg.DagsterInstance, store: Warehouse) -> None:
    """Report the imported games, if they are not the ones that Dagster knows."""
    version, metadata = recorded.describe(store, recorded.NAME)
    event = instance.get_latest_materialization_event(dg.AssetKey(recorded.NAME))
    known = event and event.asset_materialization and event.asset_materialization.tags
    if not known or known.get(DATA_VERSION) != version:
        instance.report_runless_asset_event(
            dg.AssetMaterialization(recorded.NAME, metadata=metadata, tags={DATA_VERSION: version})
        )


def mirror_runs(
    instance: dg.DagsterInstance, store: Warehouse, only: Collection[str] = ()
) -> set[str]:
    """Report each batch that Dagster lacks or misjudges, of all partitions or of `only` these.

    A report would hide that a run has failed or is under way, so those partitions get none.
    Returns the ones that are under way.
    """
    put_off = set()
    with locked(store.home / "dagster"):
        renamed = new_names(instance, store)
        add(instance, filter(None, map(read_key, filter(None, renamed.values()))))
        only = () if renamed else only
        for asset in (asset for asset in PARTITIONED_ASSETS if asset.check_keys or not only):
            put_off |= _mirror_asset(instance, store, asset, only, renamed)
        for key in renamed:
            remove(instance, key)
    return put_off


def _mirror_asset(
    instance: dg.DagsterInstance,
    store: Warehouse,
    asset: dg.AssetsDefinition,
    only: Collection[str],
    renamed: Mapping[str, str | None],
) -> set[str]:
    records = _newest_records(instance, asset.key, only)
    known = {renamed.get(key) or key: record for key, record in records.items()}
    ledger = store.ledger()  # read second, so that it has the batch of every record
    batches, games = _published(ledger, [asset.key], only), games_of([asset.key])
    add(instance, (batch.partition for batch in batches.values()), games)
    if asset.check_keys:
        events = _batch_events(asset, ledger, batches, known)
    else:
        events = _other_events(instance, store, asset, known)
    unfinished: dict[str, str] = {}
    if renamed or (not only and known.keys() - events.keys()):
        unfinished = unfinished_runs(instance, asset.key)
        instance.wipe_assets([asset.key])  # Dagster can neither wipe nor rename one partition
        known = {}
    due = _due(events, known)
    statuses = (due and instance.get_status_by_partition(asset.key, due, runs)) or {}
    status = {key: getattr(statuses.get(key), "name", "MISSING") for key in due}
    for key in due:
        if status[key] not in ("IN_PROGRESS", "FAILED"):
            instance.report_runless_asset_event(events[key])
            if key in batches and key in due[-_CHECKED:]:
                for check in stored_checks(store, batches[key], asset.check_keys, key):
                    with suppress(IntegrityError):  # Dagster keeps one report of each, which holds
                        instance.report_runless_asset_event(check)
    for key, run_id in unfinished.items():
        name = renamed.get(key) or key
        if (partition := read_key(name)) and instance.has_dynamic_partition(str(runs.name), name):
            add(instance, [partition], games)
            plan_again(instance, run_id, asset.key, name)
    return {key for key in due if status[key] == "IN_PROGRESS"}


def rename_partitions(instance: dg.DagsterInstance, store: Warehouse) -> None:
    """Give the partitions of an earlier release their present names, with the status they had."""
    if new_names(instance, store):
        mirror_runs(instance, store)


def show_withdrawal(store: Warehouse, batches: Collection[Batch]) -> None:
    """Take these batches out of the UI and the reports. An emptied partition is not offered."""
    if batches and (store.home / "dagster").exists():
        with open_instance(store.home) as instance:
            rename_partitions(instance, store)
            for partition in {batch.partition for batch in batches} - {SHARED}:
                if not store.ledger().published(partition):
                    remove(instance, partition_key(partition))
            mirror_games(instance, store)
            mirror_runs(instance, store)
    for profile in {batch.partition.profile for batch in batches}:
        if report_path(store.home, profile).exists():
            from arenalab.analysis.report.page import write_report  # it loads matplotlib

            write_report(store, profile)


def _newest_records(
    instance: dg.DagsterInstance, asset: dg.AssetKey, only: Collection[str]
) -> _Records:
    wanted = dg.AssetRecordsFilter(asset, asset_partitions=list(only) or None)
    newest: _Records = {}
    cursor, more = None, True
    while more:
        records, cursor, more = instance.fetch_materializations(wanted, 500, cursor)
        for record in records:
            newest.setdefault(str(record.partition_key), record)
    return dict(reversed(newest.items()))


def _published(
    ledger: Ledger, assets: Iterable[dg.AssetKey], only: Collection[str] = ()
) -> dict[str, Batch]:
    """A batch of these assets for each partition that has one, oldest first."""
    names = set(map(asset_name, assets))
    batches = (b for b in ledger.batches if b.asset in names and b.status == "published")
    by_key = {partition_key(batch.partition): batch for batch in batches}
    return {key: batch for key, batch in by_key.items() if not only or key in only}


def _batch_events(
    asset: dg.AssetsDefinition, ledger: Ledger, batches: dict[str, Batch], known: _Records
) -> dict[str, dg.AssetMaterialization]:
    events = {}
    for key, batch in batches.items():
        shown = origin_metadata(batch)
        if key in known and provenance_of(_event(known[key])).get(DATA_VERSION) == batch.version:
            shown |= _metadata(known[key])
        tags = provenance(ledger, batch, asset.dependency_keys)
        events[key] = dg.AssetMaterialization(asset.key, None, shown, key, tags)
    return events


def _other_events(
    instance: dg.DagsterInstance, store: Warehouse, asset: dg.AssetsDefinition, known: _Records
) -> dict[str, dg.AssetMaterialization]:
    """An asset that stores nothing counts as materialised wherever a neighbour has a batch."""
    children = [other.key for other in PARTITIONED_ASSETS if asset.key in other.dependency_keys]
    shown: dict[str, dict[str, dg.MetadataValue]] = {}
    for key, batch in _published(store.ledger(), children or asset.dependency_keys).items():
        if children:
            shown[key] = {}
        elif (page := report_path(store.home, batch.partition.profile)).exists():
            shown[key] = report_metadata(page)
    offered = instance.get_dynamic_partitions(str(runs.name))
    shown |= {key: _metadata(known[key]) for key in offered if key in known}
    return {key: dg.AssetMaterialization(asset.key, None, shown[key], key) for key in shown}


def _due(events: dict[str, dg.AssetMaterialization], known: _Records) -> list[str]:
    """The partitions to report, and after them the newest, which is to stay the latest."""
    due = [
        key
        for key, event in events.items()
        if key not in known or (event.tags and event.tags != provenance_of(_event(known[key])))
    ]
    return due and list(dict.fromkeys([*due, list(events)[-1]]))


def _event(record: dg.EventLogRecord) -> dg.AssetMaterialization:
    assert record.asset_materialization is not None
    return record.asset_materialization


def _metadata(record: dg.EventLogRecord) -> dict[str, dg.MetadataValue]:
    """What the record shows, with a link to its run, which a report has none of."""
    link = {"run": dg.MetadataValue.dagster_run(record.run_id)} if record.run_id else {}
    return {**_event(record).metadata, **link}

"""The imported Battlegrounds games, which belong to no run."""

from collections.abc import Iterator

import dagster as dg
from pydantic import Field

from arenalab.assets.failures import plain_failures
from arenalab.assets.metadata import batch_metadata, column_schema
from arenalab.assets.provenance import NO_ROWS
from arenalab.experiments.inbox import REFUSED, import_inbox
from arenalab.warehouse.ledger.batches import SHARED
from arenalab.warehouse.store import Warehouse

NAME = "recorded_games"
IMPORT_JOB = "import_inbox"


class InboxFiles(dg.Config):
    """Which files of the inbox to import."""

    fingerprints: list[str] = Field(default=[], description="Leave it empty for every file.")


@dg.asset(
    group_name="battlegrounds",
    kinds={"duckdb"},
    metadata=column_schema(NAME),
    check_specs=[
        dg.AssetCheckSpec("files_were_read", asset=NAME, description="No file was refused.")
    ],
    required_resource_keys={"liveness"},
)
def recorded_games(
    context: dg.AssetExecutionContext, config: InboxFiles
) -> Iterator[dg.MaterializeResult[None]]:
    """One row per imported game. Materialising it imports the files in the home's inbox."""
    store = Warehouse()
    with plain_failures():
        remarks, refusals = import_inbox(store, config.fingerprints)
    for remark in remarks:
        context.log.info(remark)
    for cause in refusals:
        context.log.warning(f"{cause}\nThe file has a *{REFUSED} beside it.")
    check = dg.AssetCheckResult(passed=not refusals, metadata={"refusals": refusals})
    version, metadata = describe(store, NAME)
    yield dg.MaterializeResult(
        data_version=dg.DataVersion(version), metadata=metadata, check_results=[check]
    )


def describe(store: Warehouse, asset: str) -> tuple[str, dict[str, dg.MetadataValue]]:
    """The data version and the metadata of the games, or of their reviews, as stored now."""
    if batch := store.ledger().input(asset, SHARED):
        return batch.version, batch_metadata(store, batch, asset)
    return NO_ROWS, {"dagster/row_count": dg.MetadataValue.int(0)}

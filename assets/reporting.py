"""The report, which ends each game's assets."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import dagster as dg

from arenalab.assets.failures import plain_failures
from arenalab.assets.keys import asset_key
from arenalab.assets.partitions import runs
from arenalab.experiments.lab import Lab
from arenalab.experiments.workers import progress_log

REPORTS_URL = "/reports"
"""Where `arenalab ui` serves them. A link without a host also works through a tunnel."""


def report(game: str, assets: Sequence[dg.AssetsDefinition]) -> dg.AssetsDefinition:
    """Each game has its own node for the one page, so that neither waits for the other."""
    read_by_others = {key for asset in assets for key in asset.dependency_keys}

    @dg.asset(
        key=asset_key(f"{game}_report"),
        description="One HTML page of the profile's newest results. It opens offline.",
        deps=[asset for asset in assets if asset.key not in read_by_others],
        group_name=game,
        kinds={"matplotlib"},
        op_tags={"dagster/priority": "-1"},  # last, even in a run that lacks the assets between
        partitions_def=runs,
        required_resource_keys={"run", "liveness"},
    )
    def write(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        from arenalab.analysis.report.page import write_report  # matplotlib slows every code load

        run: Lab = context.resources.run
        with plain_failures():
            path = write_report(run.store, run.profile.name)
        progress_log.info("%s_report: written", game)
        return dg.MaterializeResult(metadata=report_metadata(path))

    return write


def report_metadata(path: Path) -> dict[str, dg.MetadataValue]:
    """A link that opens the page, and its file."""
    return {
        "open": dg.MetadataValue.url(f"{REPORTS_URL}/{quote(path.name)}"),
        "path": dg.MetadataValue.path(path),
    }

"""The report, which ends every job."""

import dagster as dg

from arenalab.assets.analysis import analysis_assets
from arenalab.assets.battlegrounds import battlegrounds_assets
from arenalab.assets.nethack import nethack_assets
from arenalab.assets.partitions import days
from arenalab.experiments.lab import Lab
from arenalab.experiments.workers import progress_log
from arenalab.sims.errors import InputError

_ASSETS = [*nethack_assets, *battlegrounds_assets, *analysis_assets]
_READ_BY_OTHERS = {key for asset in _ASSETS for key in asset.dependency_keys}


@dg.asset(
    deps=[asset for asset in _ASSETS if asset.key not in _READ_BY_OTHERS],
    group_name="report",
    kinds={"matplotlib"},
    partitions_def=days,
)
def report(run: dg.ResourceParam[Lab]) -> dg.MaterializeResult[None]:
    """One HTML page of the profile's newest results in both games. It opens offline."""
    from arenalab.analysis.report.page import write_report  # matplotlib would slow every code load

    try:
        path = write_report(run.store, run.profile.name)
    except (InputError, OSError) as error:
        raise dg.Failure(str(error), allow_retries=False) from None
    progress_log.info("report: written")
    return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(path)})

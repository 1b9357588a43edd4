"""Everything that Dagster loads: assets, jobs, the schedule, the sensors and the run's resource."""

import dagster as dg

from arenalab.assets.analysis import analysis_assets
from arenalab.assets.battlegrounds import battlegrounds_assets
from arenalab.assets.nethack import nethack_assets
from arenalab.assets.reporting import report
from arenalab.experiments.home_settings import HomeSettings
from arenalab.pipelines.liveness import killed_runs
from arenalab.pipelines.resources import RunSettings
from arenalab.pipelines.schedules import nightly_schedule
from arenalab.pipelines.sensors import import_inbox, inbox

settings = HomeSettings.read()

everything = dg.define_asset_job("everything", description="Both games, from playing to results.")
game_jobs = [
    dg.define_asset_job(
        game, dg.AssetSelection.groups(game, "report"), description="One game alone."
    )
    for game in ("nethack", "battlegrounds")
]

definitions = dg.Definitions(
    assets=[*nethack_assets, *battlegrounds_assets, *analysis_assets, report],
    jobs=[everything, *game_jobs, import_inbox],
    schedules=[nightly_schedule(everything.name, settings)],
    sensors=[inbox, killed_runs],
    resources={"run": RunSettings(profile=settings.profile, cluster=settings.cluster)},
    # Assets take turns and each spreads over all cores, so heavy imports are paid once a run.
    executor=dg.in_process_executor,
)

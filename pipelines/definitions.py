"""Everything that Dagster loads: assets, jobs, the schedule, the sensors and the resources."""

import dagster as dg

from arenalab.assets.battlegrounds import battlegrounds_assets
from arenalab.assets.nethack import nethack_assets
from arenalab.assets.recorded import IMPORT_JOB, recorded_games
from arenalab.assets.reviews import recorded_reviews
from arenalab.experiments.home_settings import HomeSettings
from arenalab.pipelines.inbox import inbox
from arenalab.pipelines.liveness import killed_runs_sensor, liveness
from arenalab.pipelines.partitions import add_partitions
from arenalab.pipelines.resources import RunSettings
from arenalab.pipelines.schedules import nightly_schedule
from arenalab.pipelines.updating import stale_batches, update_stale, updates_sensor

settings = HomeSettings.read()
battlegrounds = [*battlegrounds_assets, recorded_reviews]
both_games = [*nethack_assets, *battlegrounds]
jobs = {
    name: dg.define_asset_job(name, assets, description=description)
    for name, assets, description in (
        ("everything", both_games, "Both games, from playing to the report."),
        ("nethack", nethack_assets, "NetHack alone."),
        ("battlegrounds", battlegrounds, "Battlegrounds alone."),
        (IMPORT_JOB, [recorded_games, recorded_reviews], "Imports and reviews the inbox."),
    )
}

definitions = dg.Definitions(
    assets=[*both_games, recorded_games],
    jobs=[*jobs.values(), add_partitions, update_stale],
    schedules=[nightly_schedule("everything", settings)],
    sensors=[
        inbox,
        stale_batches,
        updates_sensor(jobs["everything"]),
        killed_runs_sensor(settings.notify),
    ],
    resources={"run": RunSettings(cluster=settings.cluster), "liveness": liveness},
    # Assets take turns and each spreads over all cores, so heavy imports are paid once a run.
    executor=dg.in_process_executor,
)

"""The nightly run."""

import dagster as dg

from arenalab.experiments.home_settings import HomeSettings
from arenalab.pipelines.resources import RunSettings


def nightly_schedule(job: str, settings: HomeSettings) -> dg.ScheduleDefinition:
    """Runs the job for the day that has begun, as `settings.toml` says."""
    night, status = settings.nightly, dg.DefaultScheduleStatus

    @dg.schedule(
        job_name=job,
        cron_schedule=f"{night.time.minute} {night.time.hour} * * *",
        execution_timezone=settings.time_zone,
        default_status=status.RUNNING if night.enabled else status.STOPPED,
        description=f"Every asset for the day, with the profile {night.profile}.",
    )
    def nightly(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
        run = RunSettings(profile=night.profile, seed=night.seed, cluster=settings.cluster)
        return dg.RunRequest(
            partition_key=context.scheduled_execution_time.date().isoformat(),
            run_config=dg.RunConfig(resources={"run": run}),
        )

    return nightly

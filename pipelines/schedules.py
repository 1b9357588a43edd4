"""The nightly run."""

import dagster as dg

from arenalab.experiments.home_settings import HomeSettings
from arenalab.pipelines.partitions import Days, add, chosen_partitions, run_tags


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
        day = context.scheduled_execution_time.date().isoformat()
        (partition,) = chosen_partitions(Days(last_day=day, profile=night.profile, seed=night.seed))
        (key,) = add(context.instance, [partition])
        return dg.RunRequest(partition_key=key, tags=run_tags(partition))

    return nightly

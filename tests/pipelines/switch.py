"""The schedule's switch, as the release's UI stored it."""

from dagster._core.definitions.run_request import InstigatorType
from dagster._core.remote_origin import (
    RegisteredCodeLocationOrigin,
    RemoteInstigatorOrigin,
    RemoteJobOrigin,
    RemoteRepositoryOrigin,
)
from dagster._core.scheduler.instigation import (
    InstigatorState,
    InstigatorStatus,
    ScheduleInstigatorData,
)

LOCATION = RegisteredCodeLocationOrigin("pipelines.definitions")
REPOSITORY = RemoteRepositoryOrigin(LOCATION, "__repository__")
JOB_ORIGIN = RemoteJobOrigin(REPOSITORY, "job")


def switch_on(instance, when, cron="0 2 * * *"):
    origin = RemoteInstigatorOrigin(REPOSITORY, "nightly")
    data = ScheduleInstigatorData(cron, when.timestamp())
    state = InstigatorState(origin, InstigatorType.SCHEDULE, InstigatorStatus.RUNNING, data)
    return instance.add_instigator_state(state)

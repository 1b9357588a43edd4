"""All that is imported from Dagster's private modules, each for want of a public way.

`pyproject.toml` pins Dagster's minor version, and a test keeps such imports out of other files.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dagster as dg
from dagster._core.definitions.run_request import InstigatorType
from dagster._core.events import AssetMaterializationPlannedData
from dagster._core.instance.ref import InstanceRef
from dagster._core.scheduler.instigation import TickStatus

if TYPE_CHECKING:
    from starlette.applications import Starlette

Turn = Callable[[dg.DagsterInstance, dg.DagsterRun, Iterable[str]], dg.DagsterRun | None]


def configured_instance(folder: Path, settings: str, launcher: type) -> dg.DagsterInstance:
    """`DagsterInstance.from_config`, with a launcher that the user's own file need not name."""
    ours = {"run_launcher": {"module": launcher.__module__, "class": launcher.__name__}}
    reference = InstanceRef.from_dir(str(folder), config_filename=settings, overrides=ours)
    return dg.DagsterInstance.from_ref(reference)


def last_fired(instance: dg.DagsterInstance, schedule: str, tick: float) -> float | None:
    """When the schedule last fired before this tick, or was switched on. None in a preview.

    A schedule's context tells none of these, and unlike a sensor's it has no cursor.
    """
    for state in instance.all_instigator_state(instigator_type=InstigatorType.SCHEDULE):
        ticks = partial(instance.get_ticks, state.instigator_origin_id, state.selector_id, limit=1)
        if state.instigator_name == schedule and any(one.timestamp == tick for one in ticks()):
            fired = ticks(before=tick, statuses=[TickStatus.SUCCESS])
            switched_on = getattr(state.instigator_data, "start_timestamp", None) or tick
            return max([switched_on, *(one.timestamp for one in fired)])
    return None


def unfinished_runs(instance: dg.DagsterInstance, asset: dg.AssetKey) -> dict[str, str]:
    """By partition, the last run that was to materialise the asset, if it has not.

    The status "failed" or "in progress" is that run's, and no public call names the run.
    """
    storage = instance.event_log_storage
    found = storage.get_latest_asset_partition_materialization_attempts_without_materializations(
        asset
    )
    return {key: run_id for key, (run_id, _) in found.items()}


def plan_again(instance: dg.DagsterInstance, run_id: str, asset: dg.AssetKey, key: str) -> None:
    """Give a partition that run's status back after a wipe. No runless event can be a failure."""
    if run := instance.get_run_by_id(run_id):
        kind = dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED.value
        planned = AssetMaterializationPlannedData(asset, key)
        event = dg.DagsterEvent(kind, run.job_name, event_specific_data=planned)
        instance.report_dagster_event(event, run_id, logging.DEBUG)


def refusal(message: str) -> object:
    """The one answer to a GraphQL mutation that the UI's dialogs show as a plain sentence."""
    from dagster_graphql.schema.errors import GrapheneUnauthorizedError

    return GrapheneUnauthorizedError(message)  # type: ignore[no-untyped-call]


@contextmanager
def open_workspace(
    instance: dg.DagsterInstance, module: str, location: str
) -> Iterator["Workspace"]:
    """Start the code server of these definitions."""
    from dagster._core.workspace.context import WorkspaceProcessContext
    from dagster._core.workspace.load_target import ModuleTarget
    from dagster._utils.log import configure_loggers

    configure_loggers(log_level="WARNING")
    target = ModuleTarget(module, None, str(instance.root_directory), location)
    with WorkspaceProcessContext(
        instance, target, dg.__version__, code_server_log_level="ERROR"
    ) as context:
        yield Workspace(context, location)


@dataclass(frozen=True)
class Workspace:
    """What `dagster dev` runs, in parts.

    That command cannot serve the reports, take a middleware, or order the queue by day.
    """

    context: Any
    location: str

    def web_app(self, middleware: Callable[..., Any]) -> "Starlette":
        """The UI, as an application that can take more routes."""
        from dagster_webserver.webserver import DagsterWebserver

        class Webserver(DagsterWebserver[Any, Any]):
            def build_graphql_middleware(self) -> list[Any]:
                return [middleware]

        return Webserver(self.context).create_asgi_app()

    @contextmanager
    def daemons(self, in_turn: Turn) -> Iterator[Callable[[], None]]:
        """Run them, with `in_turn` to say which queued run is next. Yields a check of health."""
        from dagster._daemon.controller import DagsterDaemonController, create_daemons_from_instance
        from dagster._daemon.run_coordinator import QueuedRunCoordinatorDaemon

        instance, promised = self.context.instance, self._promised

        # A priority tag would not do: the queue starts a backfill's first run before the rest come.
        class Queue(QueuedRunCoordinatorDaemon):
            def _get_runs_to_dequeue(self, *given: Any, **named: Any) -> list[dg.DagsterRun]:
                heads = super()._get_runs_to_dequeue(*given, **named)
                chosen = (in_turn(instance, run, promised()) for run in heads)
                return list({run.run_id: run for run in chosen if run}.values())

        def check_health() -> None:
            try:
                request = self.context.create_request_context()
                request.get_code_location(self.location).client.ping("")
            except dg.DagsterError:
                self.context.reload_code_location(self.location)
            controller.check_daemon_threads()

        daemons = [
            Queue(one.interval_seconds) if isinstance(one, QueuedRunCoordinatorDaemon) else one
            for one in create_daemons_from_instance(instance)
        ]
        with ExitStack() as stack:
            entered = [stack.enter_context(daemon) for daemon in daemons]
            controller = stack.enter_context(DagsterDaemonController(self.context, entered))
            yield check_health

    def _promised(self) -> list[str]:
        """The partitions that backfills have yet to queue a run of."""
        from dagster._core.execution.backfill import BulkActionsFilter, BulkActionStatus

        instance = self.context.instance
        keys: list[str] = []
        active = BulkActionsFilter(statuses=[BulkActionStatus.REQUESTED])
        for backfill in instance.get_backfills(active):
            names = backfill.get_partition_names(self.context.create_request_context()) or []
            if names and backfill.last_submitted_partition_name != names[-1]:
                runs = instance.get_runs(dg.RunsFilter.for_backfill(backfill.backfill_id))
                keys += set(names) - {value for run in runs for value in run.tags.values()}
        return keys

"""All that is imported from Dagster's private modules, each for want of a public way.

`pyproject.toml` pins Dagster's minor version, and a test keeps such imports out of other files.
"""

import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import dagster as dg
from dagster._core.definitions.run_request import InstigatorType
from dagster._core.events import AssetMaterializationPlannedData
from dagster._core.scheduler.instigation import TickStatus

if TYPE_CHECKING:
    from starlette.applications import Starlette

_WATCH_SECONDS = 30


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


@contextmanager
def web_app(instance: dg.DagsterInstance, module: str, location: str) -> Iterator["Starlette"]:
    """The UI as an application that can take more routes, with the daemon running beside it.

    Dagster's own commands cannot serve the reports, and a second port would need a second tunnel.
    """
    from dagster._core.workspace.context import WorkspaceProcessContext
    from dagster._core.workspace.load_target import ModuleTarget
    from dagster._daemon.controller import DagsterDaemonController, create_daemons_from_instance
    from dagster._utils.log import configure_loggers
    from dagster_webserver.webserver import DagsterWebserver

    configure_loggers(log_level="WARNING")
    target = ModuleTarget(module, None, str(instance.root_directory), location)
    with ExitStack() as stack:
        workspace = stack.enter_context(
            WorkspaceProcessContext(instance, target, dg.__version__, code_server_log_level="ERROR")
        )
        daemons = [stack.enter_context(one) for one in create_daemons_from_instance(instance)]
        controller = stack.enter_context(DagsterDaemonController(workspace, daemons))
        stack.callback((stopped := threading.Event()).set)
        watch = partial(_watch, workspace, controller, location, stopped)
        threading.Thread(target=watch, daemon=True).start()
        yield DagsterWebserver(workspace).create_asgi_app()


def _watch(workspace: Any, controller: Any, location: str, stopped: threading.Event) -> None:
    """Start the code server again if it dies. If a daemon does, stop, so that it is noticed."""
    while not stopped.wait(_WATCH_SECONDS):
        try:
            workspace.create_request_context().get_code_location(location).client.ping("")
        except dg.DagsterError:
            workspace.reload_code_location(location)
        try:
            controller.check_daemon_threads()
        except Exception:
            logging.getLogger("dagster").exception("A daemon has died.")
            os.kill(os.getpid(), signal.SIGINT)
            return

"""Serving Dagster's UI, its daemon and the reports, on one port.

`dagster dev` cannot serve the reports, and a second port would need a second tunnel.
"""

import logging
import os
import signal
import socket
import threading
from contextlib import ExitStack
from typing import Any

import dagster as dg
import uvicorn
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import ModuleTarget
from dagster._daemon.controller import DagsterDaemonController, create_daemons_from_instance
from dagster._utils.log import configure_loggers
from dagster_webserver.webserver import DagsterWebserver
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from arenalab.assets.partitions import runs
from arenalab.assets.reporting import REPORTS_URL
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.mirror import mirror_games, mirror_runs
from arenalab.pipelines.partitions import Days, add, chosen_partitions
from arenalab.warehouse.home import HOME_VARIABLE
from arenalab.warehouse.store import Warehouse

LOCATION = "pipelines.definitions"
"""Dagster stores the run history and the schedule's switch under this name, so it stays."""

_WATCH_SECONDS = 30


def serve(store: Warehouse, listener: socket.socket) -> None:
    """Serve until a signal says stop."""
    configure_loggers(log_level="WARNING")
    with open_instance(store.home) as instance, ExitStack() as stack:
        _prepare(instance, store)
        folder = str(instance.root_directory)
        os.chdir(folder)  # Dagster imports from its working directory first
        os.environ.update({"DAGSTER_HOME": folder, HOME_VARIABLE: str(store.home)})
        target = ModuleTarget("arenalab.pipelines.definitions", None, folder, LOCATION)
        workspace = stack.enter_context(
            WorkspaceProcessContext(instance, target, dg.__version__, code_server_log_level="ERROR")
        )
        daemons = [stack.enter_context(one) for one in create_daemons_from_instance(instance)]
        controller = stack.enter_context(DagsterDaemonController(workspace, daemons))
        app = DagsterWebserver(workspace).create_asgi_app()
        (reports := store.home / "reports").mkdir(exist_ok=True)
        app.router.routes.insert(0, Mount(REPORTS_URL, StaticFiles(directory=reports)))
        stack.callback((stopped := threading.Event()).set)
        threading.Thread(target=_watch, args=(workspace, controller, stopped), daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


def _prepare(instance: dg.DagsterInstance, store: Warehouse) -> None:
    """Show what is stored. An empty home is offered today's partition, to start with one click."""
    mirror_games(instance, store)
    mirror_runs(instance, store)
    if not instance.get_dynamic_partitions(str(runs.name)):
        add(instance, chosen_partitions(Days()))


def _watch(
    workspace: WorkspaceProcessContext, controller: DagsterDaemonController, stop: threading.Event
) -> None:
    """Start the code server again if it dies. If a daemon does, stop, so that it is noticed."""
    while not stop.wait(_WATCH_SECONDS):
        try:
            location: Any = workspace.create_request_context().get_code_location(LOCATION)
            location.client.ping("")
        except dg.DagsterError:
            workspace.reload_code_location(LOCATION)
        try:
            controller.check_daemon_threads()
        except Exception:
            logging.getLogger("dagster").exception("A daemon has died.")
            os.kill(os.getpid(), signal.SIGINT)
            return

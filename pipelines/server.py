"""Serving Dagster's UI, its daemon and the reports, on one port."""

import os
import socket

import dagster as dg
import uvicorn
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from arenalab.assets.partitions import runs
from arenalab.assets.reporting import REPORTS_URL
from arenalab.pipelines.dagster_internals import web_app
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.mirror import mirror_games, mirror_runs
from arenalab.pipelines.partitions import Days, add, chosen_partitions
from arenalab.warehouse.home import HOME_VARIABLE
from arenalab.warehouse.store import Warehouse

LOCATION = "pipelines.definitions"
"""Dagster stores the run history and the schedule's switch under this name, so it stays."""


def serve(store: Warehouse, listener: socket.socket) -> None:
    """Serve until a signal says stop."""
    with open_instance(store.home) as instance:
        _prepare(instance, store)
        folder = str(instance.root_directory)
        os.chdir(folder)  # Dagster imports from its working directory first
        os.environ.update({"DAGSTER_HOME": folder, HOME_VARIABLE: str(store.home)})
        (reports := store.home / "reports").mkdir(exist_ok=True)
        with web_app(instance, "arenalab.pipelines.definitions", LOCATION) as app:
            app.router.routes.insert(0, Mount(REPORTS_URL, StaticFiles(directory=reports)))
            config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
            uvicorn.Server(config).run([listener])


def _prepare(instance: dg.DagsterInstance, store: Warehouse) -> None:
    """Show what is stored. An empty home is offered today's partition, to start with one click."""
    mirror_games(instance, store)
    mirror_runs(instance, store)
    if not instance.get_dynamic_partitions(str(runs.name)):
        add(instance, chosen_partitions(Days()))

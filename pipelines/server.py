"""Serving Dagster's UI, its daemons and the reports, on one port."""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import dagster as dg
import uvicorn
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from arenalab._errors import InputError
from arenalab._files import locked
from arenalab.assets.partitions import runs
from arenalab.assets.reporting import REPORTS_URL
from arenalab.experiments.home_settings import Notify
from arenalab.experiments.outcomes import tell_of_full_disk
from arenalab.pipelines.answers import answer
from arenalab.pipelines.dagster_internals import Workspace, open_workspace
from arenalab.pipelines.instance import open_instance, ui_folder
from arenalab.pipelines.mirror import mirror_games, mirror_runs
from arenalab.pipelines.ordering import in_turn
from arenalab.pipelines.partitions import Days, add, chosen_partitions
from arenalab.pipelines.stopping import Launcher, stop_runs_of_ui
from arenalab.warehouse.home import HOME_VARIABLE
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep.space import shortage

LOCATION = "pipelines.definitions"
"""Dagster stores the run history and the schedule's switch under this name, so it stays."""

_DISK_SECONDS, _HEALTH_SECONDS = 1, 30


def serve(store: Warehouse, listener: socket.socket, notify: Notify) -> None:
    """Serve until a signal says stop, and then stop the runs that the UI has started."""
    stopped = threading.Event()
    _wait_for_space(store.home, notify, stopped)
    with ExitStack() as stack:
        stack.enter_context(_only_ui(store.home))
        instance = stack.enter_context(open_instance(store.home, Launcher))
        _prepare(instance, store)
        folder = str(instance.root_directory)
        os.chdir(folder)  # Dagster imports from its working directory first
        os.environ.update({"DAGSTER_HOME": folder, HOME_VARIABLE: str(store.home)})
        (reports := store.home / "reports").mkdir(exist_ok=True)
        module = "arenalab.pipelines.definitions"
        workspace = stack.enter_context(open_workspace(instance, module, LOCATION))
        stack.callback(stop_runs_of_ui, instance)
        daemons = threading.Thread(target=_run_daemons, args=(workspace, store, notify, stopped))
        daemons.start()
        stack.callback(daemons.join)
        stack.callback(stopped.set)
        app = workspace.web_app(answer)
        app.router.routes.insert(0, Mount(REPORTS_URL, StaticFiles(directory=reports)))
        app.add_middleware(_refusing_other_sites)
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


def _refusing_other_sites(app: ASGIApp) -> ASGIApp:
    """The UI has no log-in, and any page in the user's browser can send a request to loopback."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        site = dict(scope.get("headers", ())).get(b"sec-fetch-site", b"none")
        is_link = scope.get("method") == "GET" and not scope["path"].startswith("/graphql")
        is_allowed = is_link or site in (b"none", b"same-origin")
        responder = app if is_allowed else PlainTextResponse("Another site may not ask this.", 403)
        await responder(scope, receive, send)

    return guarded


@contextmanager
def _only_ui(home: Path) -> Iterator[None]:
    """Two would both fire the schedule and start the queued runs."""
    (folder := ui_folder(home)).mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(folder, wait=False))
        except BlockingIOError:
            raise InputError(f"Another arenalab ui is serving {home} already.") from None
        yield


def _prepare(instance: dg.DagsterInstance, store: Warehouse) -> None:
    """Show what is stored. An empty home is offered today's partition, to start with one click."""
    mirror_games(instance, store)
    mirror_runs(instance, store)
    if not instance.get_dynamic_partitions(str(runs.name)):
        add(instance, chosen_partitions(Days()))


def _run_daemons(
    workspace: Workspace, store: Warehouse, notify: Notify, stopped: threading.Event
) -> None:
    """They rest while the disk is full, where they would fail without pause.

    If one dies, the UI stops, so that it is noticed.
    """
    try:
        while not stopped.is_set():
            with workspace.daemons(in_turn) as check_health:
                checked = time.monotonic()
                while not stopped.wait(_DISK_SECONDS) and not shortage(store.home):
                    if time.monotonic() - checked > _HEALTH_SECONDS:
                        check_health()
                        checked = time.monotonic()
            _wait_for_space(store.home, notify, stopped)
    except Exception:
        logging.getLogger("dagster").exception("A daemon has died.")
        os.kill(os.getpid(), signal.SIGINT)


def _wait_for_space(home: Path, notify: Notify, stopped: threading.Event) -> None:
    if not stopped.is_set() and (message := shortage(home)):
        with suppress(OSError):  # the log may be on that disk
            print(f"{message} The schedule and the queue wait for space.", file=sys.stderr)
        tell_of_full_disk(message, notify)
        while shortage(home) and not stopped.wait(_DISK_SECONDS):
            pass

"""Serve the Dagster UI and its daemon on this machine's loopback address.

examples:
  arenalab ui
  arenalab ui --port 3100
"""

import argparse
import os
import signal
import socket
import sys
from typing import NoReturn

from arenalab._commands import arguments
from arenalab.sims.errors import InputError

_HOST = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    port = arguments.whole_number(1, 65535)
    parser.add_argument("--port", type=port, default=3000, metavar="N", help="default: 3000")


def execute(given: argparse.Namespace) -> NoReturn:
    """Become `dagster dev`, so that signals reach it and it stops its own processes."""
    from arenalab.experiments.home_settings import HomeSettings
    from arenalab.pipelines.instance import dagster_home
    from arenalab.warehouse.home import HOME_VARIABLE
    from arenalab.warehouse.store import Warehouse

    HomeSettings.read()
    store = Warehouse()
    store.manifest()
    try:
        socket.create_server((_HOST, given.port)).close()
    except OSError as error:
        raise InputError(
            f"Port {given.port} cannot be used: {os.strerror(error.errno or 0)}. "
            "Choose another with --port."
        ) from None
    folder = dagster_home(store.home)
    print(f"The UI will be at http://{_HOST}:{given.port}. Ctrl-C stops it.", file=sys.stderr)
    # Dagster imports from its working directory first, where a user may have an `assets.py`.
    os.chdir(folder)
    os.environ.update({"DAGSTER_HOME": str(folder), HOME_VARIABLE: str(store.home)})
    options = ["--host", _HOST, "--port", str(given.port), "--log-level", "warning"]
    command = ["-m", "dagster", "dev", "--module-name", "arenalab.pipelines.definitions", *options]
    sys.stderr.flush()
    # Dagster stops by SIGINT even when told by SIGTERM, and background jobs ignore SIGINT.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Dagster advises `dg dev`, which needs a project folder, and an installed package has none.
    os.execv(sys.executable, [sys.executable, "-W", "ignore:Function `dev_command`", *command])

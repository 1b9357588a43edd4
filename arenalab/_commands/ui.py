"""Serve the Dagster UI, its daemon and the reports on this machine's loopback address.

examples:
  arenalab ui
  arenalab ui --port 3100
"""

import argparse
import os
import signal
import socket
import sys
from contextlib import suppress

from arenalab._commands import arguments
from arenalab._errors import InputError

_HOST = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    port = arguments.whole_number(1, 65535)
    parser.add_argument("--port", type=port, default=3000, metavar="N", help="default: 3000")


def execute(given: argparse.Namespace) -> int:
    """Check the home and the port before Dagster is loaded."""
    from arenalab.experiments.home_settings import HomeSettings
    from arenalab.experiments.notifying import check_url
    from arenalab.experiments.profiles.loading import load_profile
    from arenalab.warehouse.store import Warehouse

    settings = HomeSettings.read()
    check_url(settings.notify)
    try:
        load_profile(settings.nightly.profile)
    except InputError as error:  # the UI still starts, so that the night's failure is sent
        print(f"arenalab: the schedule's runs will fail. {error}", file=sys.stderr)
    store = Warehouse()
    store.ledger()
    try:
        listener = socket.create_server((_HOST, given.port))
    except OSError as error:
        raise InputError(
            f"Port {given.port} cannot be used: {os.strerror(error.errno or 0)}. "
            "Choose another with --port."
        ) from None
    print(f"The UI will be at http://{_HOST}:{given.port}. Ctrl-C stops it.", file=sys.stderr)
    # Both stop it in good order, even as a background job, which starts with SIGINT ignored.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)

    from arenalab.pipelines.server import serve

    with listener, suppress(KeyboardInterrupt):
        serve(store, listener, settings.notify)
    return 0

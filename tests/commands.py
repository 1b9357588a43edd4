"""Running the command line as a user does, in a process of its own."""

import io
import json
import os
import subprocess
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

from arenalab._commands.main import main

ROOT = Path(__file__).resolve().parents[1]
SMOKE_DAY = "2026-03-01"
# -P keeps the working directory off the path, as the installed script does.
COMMAND = [sys.executable, "-P", "-m", "arenalab"]


def environment(home=None):
    chosen = {"ARENALAB_HOME": str(home)} if home else {}
    return os.environ | {"PYTHONPATH": str(ROOT)} | chosen


def arenalab(*words, home=None, cwd=None, stdin=""):
    return subprocess.run(
        [*COMMAND, *map(str, words)],
        env=environment(home),
        cwd=cwd,
        input=stdin,
        capture_output=True,
        text=True,
        timeout=900,
    )


def sql(query, home=None):
    """What `arenalab sql` answers. It only looks at the outcome of a test, so it runs in here."""
    chosen = {"ARENALAB_HOME": str(home)} if home else {}
    with mock.patch.dict(os.environ, chosen), redirect_stdout(io.StringIO()) as printed:
        assert main(["sql", query, "--format", "json"]) == 0
    return json.loads(printed.getvalue())


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"{condition} stayed false for {seconds} s"
        time.sleep(0.2)
    return result

"""The real web server and daemon, and a real browser."""

import json
import os
import shutil
import signal
import socket
import subprocess
import urllib.request
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.arenalab.test_run import TINY, is_alive
from tests.commands import COMMAND, environment, wait_for

SMALLEST = f"""{TINY}
battlegrounds.online = false
battlegrounds.offline = false
battlegrounds.value = false
battlegrounds.study = false
"""
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@contextmanager
def serving(home, settings):
    """Yields the URL and the process, whose output goes to ui.log beside the home."""
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(settings)
    (home.parent / "assets.py").write_text("raise SystemExit('a file of the user was imported')")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url = f"http://127.0.0.1:{port}"

    def answers():
        assert server.poll() is None
        try:
            return urllib.request.urlopen(f"{url}/server_info", timeout=60).status == 200
        except OSError:
            return False

    words = [*COMMAND, "ui", "--port", str(port)]
    options = {"env": environment(home), "cwd": home.parent, "process_group": 0}
    with (
        (home.parent / "ui.log").open("w") as log,
        subprocess.Popen(words, stdout=log, stderr=log, **options) as server,
    ):
        try:
            wait_for(answers, 180)
            yield url, server
        finally:
            press_ctrl_c(server)


def press_ctrl_c(server):
    """As a terminal does, to the whole process group. Nothing of the server's may be left."""
    if server.poll() is None:
        family = psutil.Process(server.pid).children(recursive=True)
        os.killpg(server.pid, signal.SIGINT)
        server.wait(180)
        wait_for(lambda: not any(map(is_alive, family)), 90)


@contextmanager
def browser_page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on the path")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[ONLY_LOOPBACK])
        page = browser.new_page(viewport={"width": 1440, "height": 1000})
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        yield page


def graphql(url, query):
    body, headers = json.dumps({"query": query}).encode(), {"Content-Type": "application/json"}
    with urllib.request.urlopen(urllib.request.Request(f"{url}/graphql", body, headers)) as answer:
        return json.load(answer)["data"]

"""`arenalab ui`: the real web server and daemon, and a real browser."""

import shutil
import signal
import socket
import subprocess
import urllib.request
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.arenalab.test_run import TINY, is_alive
from tests.commands import COMMAND, arenalab, environment, wait_for
from warehouse.store import Warehouse

SMALLEST = f"""{TINY}
battlegrounds.online = false
battlegrounds.offline = false
"""


@contextmanager
def serving(home, settings):
    home.mkdir()
    (home / "settings.toml").write_text(settings)
    (home.parent / "assets.py").write_text("raise SystemExit('a file of the user was imported')")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url = f"http://127.0.0.1:{port}"

    def answers():
        assert server.poll() is None
        try:
            return urllib.request.urlopen(f"{url}/server_info").status == 200
        except OSError:
            return False

    words = [*COMMAND, "ui", "--port", str(port)]
    with subprocess.Popen(words, env=environment(), cwd=home.parent) as server:
        try:
            wait_for(answers, 180)
            yield url
        finally:
            family = psutil.Process(server.pid).children(recursive=True)
            server.send_signal(signal.SIGINT)
    wait_for(lambda: not any(map(is_alive, family)), 90)


@contextmanager
def browser_page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on the path")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1500, "height": 1000})
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        page.route(
            lambda url: not url.startswith(("http://127.0.0.1", "file:")), lambda r: r.abort()
        )
        yield page


def published(profile):
    batches = Warehouse().manifest().batches
    return {b.asset: b.partition for b in batches if b.partition.profile == profile}


def test_assets_materialise_from_the_browser_with_nothing_typed(home, tmp_path):
    (profile := tmp_path / "clicked.toml").write_text(SMALLEST)
    with serving(home, f'profile = "{profile}"') as url, browser_page() as page:
        page.add_locator_handler(page.get_by_role("button", name="Skip"), lambda skip: skip.click())
        page.goto(f"{url}/locations/pipelines.definitions/jobs/nethack")
        page.get_by_role("button", name="Materialize all").click()
        page.get_by_role("button", name="Latest").click()
        page.get_by_role("button", name="Launch 1 run").click()
        report = wait_for(lambda: list(home.glob("reports/**/*.html")), 400)[0]
        assert {"nethack_results", "nethack_evaluation_episodes"} <= set(published("clicked"))
        page.goto(report.as_uri())
        expect(page.get_by_text("baseline").first).to_be_visible()


def test_the_daemon_fires_the_nightly_schedule(home, tmp_path):
    (profile := tmp_path / "night.toml").write_text(SMALLEST)
    due = datetime.now(UTC) + timedelta(seconds=110)
    nightly = f'{{ enabled = true, time = "{due:%H:%M}", profile = "{profile}", seed = 7 }}'
    with serving(home, f'time_zone = "UTC"\nnightly = {nightly}'):
        wait_for(lambda: list(home.glob("reports/**/*.html")), 600)
    partition = published("night")["nethack_results"]
    assert (partition.day, partition.run_seed) == (due.date(), 7)
    assert "battlegrounds_lobby_results" in published("night")


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = arenalab("ui", "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "Address already in use. Choose another with --port." in done.stderr

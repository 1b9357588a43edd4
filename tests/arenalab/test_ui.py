"""`arenalab ui`: the real web server and daemon, and a real browser."""

import json
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from arenalab.warehouse.store import Warehouse
from tests.arenalab.test_run import TINY, is_alive
from tests.commands import COMMAND, arenalab, environment, wait_for
from tests.warehouse.batches import ask
from tests.warehouse.test_faults import BROKEN, holding

SMALLEST = f"""{TINY}
battlegrounds.online = false
battlegrounds.offline = false
"""


@contextmanager
def serving(home, settings):
    home.mkdir(exist_ok=True)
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
        page.get_by_role("button", name="Confirm").click()
        page.get_by_role("button", name="Latest").click()
        page.get_by_role("button", name="Launch 1 run").click()
        # Routed requests only go on while Playwright is being called.
        expect(page.get_by_text("Launched run")).to_be_visible()
        report = wait_for(lambda: list(home.glob("reports/**/*.html")), 400)[0]
        assert {"nethack_results", "nethack_evaluation_episodes"} <= set(published("clicked"))
        page.goto(report.as_uri())
        expect(page.get_by_text("baseline").first).to_be_visible()


BACKFILL = """mutation {
    launchPartitionBackfill(backfillParams: {
        assetSelection: [{path: ["nethack_behaviour_episodes"]}],
        partitionNames: ["2026-02-01", "2026-02-02"]
    }) { __typename }
}"""


def test_the_schedule_a_backfill_and_another_run_go_on_while_clients_read(smoke_home, tmp_path):
    """One test, as the others fill the wait for the schedule's minute."""
    (profile := tmp_path / "night.toml").write_text(SMALLEST)
    due, store = datetime.now(UTC) + timedelta(seconds=150), Warehouse()
    nightly = f'{{ enabled = true, time = "{due:%H:%M}", profile = "{profile}", seed = 7 }}'
    settings = f'profile = "{profile}"\ntime_zone = "UTC"\nnightly = {nightly}'
    wanted = {
        ("nethack_behaviour_episodes", "2026-02-01", 0),
        ("nethack_behaviour_episodes", "2026-02-02", 0),
        ("nethack_results", "2026-02-03", 0),
        ("nethack_results", str(due.date()), 7),
        ("battlegrounds_lobby_results", str(due.date()), 7),
    }
    beside = [*COMMAND, "run", "--only", "nethack", "--day", "2026-02-03"]
    store.relink()
    with holding(store, read_only=True) as count_steps, serving(smoke_home, settings) as url:
        steps = count_steps()
        request = urllib.request.Request(
            f"{url}/graphql",
            json.dumps({"query": BACKFILL}).encode(),
            {"Content-Type": "application/json"},
        )
        assert b"LaunchBackfillSuccess" in urllib.request.urlopen(request).read()
        with subprocess.Popen(beside, env=environment()) as run:

            def all_published():
                time.sleep(1)
                assert ask(store, BROKEN) == [(0,)]
                batches = (
                    "SELECT asset, day::VARCHAR, run_seed FROM batches WHERE profile = 'night'"
                )
                return wanted <= set(ask(store, batches))

            wait_for(all_published, 600)
        assert (run.returncode, count_steps()) == (0, steps)


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = arenalab("ui", "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "Address already in use. Choose another with --port." in done.stderr

"""What the user is told of a night that went wrong."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from arenalab._commands.main import main
from arenalab.experiments.home_settings import Notify
from arenalab.experiments.outcomes import make_kills_known, make_known
from arenalab.experiments.profiles.by_name import load_and_remember
from arenalab.pipelines.liveness import alive
from arenalab.warehouse.ledger import run_log
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.records import Attempt
from arenalab.warehouse.store import Warehouse
from tests.warehouse.batches import ask

NIGHT = Partition(day="2026-03-01", profile="test", run_seed=0)


def attempt(**facts):
    return Attempt(**{"partition": NIGHT, "launched_by": "schedule"} | facts)


@pytest.fixture
def listener():
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"json://127.0.0.1:{server.server_port}/", received
        server.shutdown()


def test_a_failure_is_sent_both_ways_as_text_and_a_success_is_not(home, listener):
    (url, received), store = listener, Warehouse()
    notify = Notify(command=f"cat >> {home}/told", url=url)
    cause = f"<b>it's</b> $(touch {home}/ran) \\1"
    make_known(store, [attempt().ended("succeeded")], notify)
    make_known(store, [attempt(launched_by="command").ended("interrupted", "Ctrl-C")], notify)
    make_known(store, [attempt().ended("failed", cause)], notify)
    (message,) = received
    assert message["title"] == "ArenaLab: 2026-03-01 test seed 0 failed"
    assert cause in message["message"]
    assert (home / "told").read_text() == f"{message['title']}\n\n{message['message']}\n"
    assert not (home / "ran").exists()
    assert "&lt;b&gt;it" in (home / "reports" / "test.html").read_text()


def test_a_damaged_ledger_and_a_failing_command_stop_nothing_else(home, listener, caplog):
    home.mkdir()
    (home / "ledger.sqlite").write_text("junk")
    notify = Notify(command="exit 3", url=listener[0])
    make_known(Warehouse(), [attempt().ended("failed", "no ledger")], notify)
    assert "notify.command failed with exit status 3" in caplog.text
    assert len(listener[1]) == 1
    assert "no ledger" in (home / "reports" / "test.html").read_text()


def test_a_killed_run_shows_at_once_and_is_told_once(home):
    store, living = Warehouse(), attempt()
    with alive(living.run_id):
        run_log.append(home, living)
        (home / "data" / "runs" / "torn.json").write_text('{"run_id": "torn')
        run_log.append(home, attempt())
        assert ask(store, "SELECT status FROM runs") == [("running",), ("killed",)]
        for _ in range(2):
            make_kills_known(store, Notify(command=f"cat >> {home}/told"))
    assert (home / "told").read_text().count("ArenaLab: 2026-03-01 test seed 0 killed") == 1


def test_the_notice_stays_until_what_failed_has_been_done(home):
    (report := home / "reports" / "test.html").parent.mkdir(parents=True)
    report.write_text(before := "<body><main>results</main></body>")

    def after(status, assets, **facts):
        make_known(Warehouse(), [attempt(assets=assets, **facts).ended(status, "why")], Notify())
        return report.read_text()

    assert after("failed", ("a", "b")).count("1 night failed") == 1
    other_seed = NIGHT.model_copy(update={"run_seed": 1})
    assert after("succeeded", ("a", "b"), partition=other_seed).count("1 night failed") == 1
    assert after("succeeded", ("a",)).count("1 night failed") == 1
    assert after("succeeded", ("b",)) == before


def test_a_profile_that_was_broken_since_fails_under_its_name(home, tmp_path):
    (file := tmp_path / "file.toml").write_text('name = "mine"\nbase = "smoke"')
    load_and_remember(home, str(file))
    file.write_text("base =")
    assert main(["run", "--profile", str(file)]) == 2
    assert ask(Warehouse(), "SELECT profile, status FROM runs") == [("mine", "failed")]


def test_a_wrong_url_is_refused_before_the_night_without_being_shown(home, capsys):
    home.mkdir()
    (home / "settings.toml").write_text('notify.url = "jsno://secret@127.0.0.1"')
    assert main(["run"]) == 2
    said = capsys.readouterr().err
    assert "notify.url is not a URL that Apprise knows" in said
    assert "secret" not in said

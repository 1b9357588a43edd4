"""What the user is told of a night that went wrong."""

from unittest import mock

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
from tests.listening import listening
from tests.warehouse.batches import ask

NIGHT = Partition(day="2026-03-01", profile="test", run_seed=0)


def attempt(**facts):
    return Attempt(**{"partition": NIGHT, "launched_by": "schedule"} | facts)


@pytest.fixture
def listener():
    with listening() as service:
        yield service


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
    report.write_text("<body><main>results</main></body>")

    def after(status, assets, **facts):
        make_known(Warehouse(), [attempt(assets=assets, **facts).ended(status, "why")], Notify())
        return report.read_text()

    assert after("failed", ("a", "b")).count("1 night failed") == 1
    other_seed = NIGHT.model_copy(update={"run_seed": 1})
    assert after("succeeded", ("a", "b"), partition=other_seed).count("1 night failed") == 1
    assert after("succeeded", ("a",)).count("1 night failed") == 1
    assert "night failed" not in (page := after("succeeded", ("b",)))
    assert page.endswith("</section>results</main></body>")


def test_a_profile_that_was_broken_since_fails_under_its_name(home, tmp_path):
    (file := tmp_path / "file.toml").write_text('name = "mine"\nbase = "smoke"')
    load_and_remember(home, str(file))
    file.write_text("base =")
    assert main(["run", "--profile", str(file)]) == 2
    assert ask(Warehouse(), "SELECT profile, status FROM runs") == [("mine", "failed")]


def test_a_notification_that_fails_is_tried_again_and_shows_no_secret(caplog, capfd, monkeypatch):
    monkeypatch.setattr("arenalab.experiments.notifying._PAUSES", (0, 0))
    caplog.set_level(1)
    with listening(status=403) as (url, received):
        make_known(Warehouse(), [attempt().ended("failed", "why")], Notify(url=url, command=url))
    assert len(received) == 2
    assert "could not be sent" in caplog.text
    assert "exit status 127" in caplog.text
    assert "SECRET" not in f"{caplog.text}{capfd.readouterr()}{Notify(url=url, command=url)!r}"


@pytest.mark.parametrize("nights", [1, 28])
def test_a_message_fits_the_common_services_and_still_names_the_report(home, listener, nights):
    days = [NIGHT.model_copy(update={"day": NIGHT.day.replace(day=n + 1)}) for n in range(nights)]
    failed = [attempt(partition=day).ended("failed", "ü\udcff" * 9000) for day in days]
    with mock.patch.object(run_log, "append"):
        make_known(Warehouse(), failed, Notify(url=listener[0], command=f"cat > {home}.told"))
    (message,) = listener[1]
    assert len(f"{message['title']}\n\n{message['message']}".encode()) <= 1024
    assert home.with_suffix(".told").stat().st_size <= 1024
    assert f"2026-03-{nights:02} test seed 0 failed: ü" in message["message"]
    assert message["message"].endswith(str(home / "reports" / "test.html"))


def test_a_service_with_a_lower_limit_gets_no_more(listener, monkeypatch):
    monkeypatch.setattr("apprise.plugins.custom_json.NotifyJSON.body_maxlen", 160)
    make_known(Warehouse(), [attempt().ended("failed", "x" * 500)], Notify(url=listener[0]))
    assert [len(message["message"]) for message in listener[1]] == [160]


def test_a_run_on_a_full_disk_tells_of_it_once(home, listener, monkeypatch, capsys):
    home.mkdir()
    (home / "settings.toml").write_text(f'notify.url = "{listener[0]}"')
    monkeypatch.setattr("arenalab.warehouse.upkeep.space.FULL_BYTES", 2**62)
    assert main(["run"]) == 1
    assert [message["title"] for message in listener[1]] == ["ArenaLab: the disk is full"]
    assert "arenalab clean" in capsys.readouterr().err
    assert [path.name for path in home.iterdir()] == ["settings.toml"]

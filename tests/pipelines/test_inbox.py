"""The inbox."""

import os
from datetime import date
from unittest import mock

import dagster as dg
import pytest

from arenalab.pipelines.definitions import definitions
from arenalab.pipelines.inbox import inbox
from arenalab.warehouse.store import Warehouse
from tests.sims.battlegrounds.formats.recorded.logs import TYPED, Log
from tests.warehouse.batches import ask


def drop(home, name, text, changed=1_000_000):
    (home / "inbox" / name).write_text(text)
    os.utime(home / "inbox" / name, (changed, changed))


@pytest.fixture
def context():
    return dg.build_sensor_context(instance=dg.DagsterInstance.ephemeral())


def run(context):
    job = definitions.resolve_job_def("import_inbox")
    return job.execute_in_process(inbox(context).run_config, context.instance, raise_on_error=False)


def test_files_are_imported_once_they_settle_and_a_bad_one_stops_no_review(home, context):
    assert isinstance(inbox(context), dg.SkipReason)
    session = home / "inbox" / "Logs" / "Hearthstone_2026_10_01_20_00_00"
    session.mkdir(parents=True)
    drop(home, session / "Power.log", Log().play(1).power_log())
    drop(home, session / "Zone.log", "not a game")
    drop(home, "Secret.csv", TYPED.replace("Kaboom", "Kabom"))
    (home / "inbox" / "still copying.xml").write_text("<HSRep")

    result, note = run(context), home / "inbox" / "Secret.csv.refused.txt"
    (check,) = result.get_asset_check_evaluations()
    assert (result.success, check.passed) == (True, False)
    assert list((home / "inbox").rglob("*.txt")) == [note]
    assert 'Did you mean "Kaboom Bot"' in note.read_text()
    assert 'Did you mean "Kaboom Bot"' in str(check.metadata)
    assert "Secret" not in f"{context.cursor}{context.instance.all_logs(result.run_id)}"
    reviewed = "SELECT DISTINCT origin FROM recorded_games JOIN recorded_reviews USING (game_id)"
    assert ask(Warehouse(), reviewed) == [("power_log",)]

    (home / "inbox" / "still copying.xml").unlink()
    assert isinstance(inbox(context), dg.SkipReason)
    context.update_cursor(context.cursor.replace(str(date.today()), "the day before"))
    assert len(inbox(context).run_config["ops"]["recorded_games"]["config"]["fingerprints"]) == 1
    drop(home, "Secret.csv", TYPED, changed=2_000_000)
    assert run(context).success
    assert not note.exists()
    assert ask(Warehouse(), "SELECT count(*) FROM recorded_games") == [(2,)]


def test_an_import_that_failed_is_tried_again_after_a_pause(home, context, monkeypatch):
    inbox(context)
    drop(home, "game.log", Log().play(1).power_log())
    with mock.patch("arenalab.experiments.importing.publish_games", side_effect=OSError("full")):
        assert not run(context).success
    assert isinstance(inbox(context), dg.SkipReason)
    monkeypatch.setattr("arenalab.pipelines.inbox._FIRST_RETRY_SECONDS", 0)
    assert run(context).success
    assert isinstance(inbox(context), dg.SkipReason)
    assert ask(Warehouse(), "SELECT count(*) FROM recorded_games") == [(1,)]

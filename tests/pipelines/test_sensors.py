"""The inbox."""

import os

import dagster as dg

from arenalab.pipelines.definitions import definitions
from arenalab.pipelines.sensors import inbox
from arenalab.warehouse.store import Warehouse
from tests.sims.battlegrounds.formats.recorded.logs import TYPED, Log
from tests.warehouse.batches import ask


def drop(home, name, text, changed=1_000_000):
    (home / "inbox" / name).write_text(text)
    os.utime(home / "inbox" / name, (changed, changed))


def test_files_in_the_inbox_are_imported_once_they_settle_and_again_if_they_change(home):
    context, import_inbox = dg.build_sensor_context(), definitions.resolve_job_def("import_inbox")
    assert isinstance(inbox(context), dg.SkipReason)
    drop(home, "Secret.log", Log().play(1).power_log())
    drop(home, "Secret.csv", TYPED.replace("Kaboom", "Kabom"))
    (home / "inbox" / "still copying.xml").write_text("<HSRep")

    result = import_inbox.execute_in_process(inbox(context).run_config, raise_on_error=False)
    note = home / "inbox" / "Secret.csv.refused.txt"
    assert not result.success
    assert list((home / "inbox").glob("*.txt")) == [note]
    assert 'Did you mean "Kaboom Bot"' in note.read_text()
    assert 'Did you mean "Kaboom Bot"' in str(result.get_step_failure_events())
    assert "Secret" not in f"{context.cursor}{result.all_events}"
    assert ask(Warehouse(), "SELECT origin FROM recorded_games") == [("power_log",)]

    (home / "inbox" / "still copying.xml").unlink()
    assert isinstance(inbox(context), dg.SkipReason)
    drop(home, "Secret.csv", TYPED, changed=2_000_000)
    assert import_inbox.execute_in_process(inbox(context).run_config).success
    assert not note.exists()
    assert ask(Warehouse(), "SELECT count(*) FROM recorded_games") == [(2,)]

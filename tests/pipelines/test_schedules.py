from datetime import UTC, datetime

import dagster as dg
import pytest
from dagster._core.scheduler.instigation import TickData, TickStatus

from arenalab._errors import InputError
from arenalab.experiments.home_settings import HomeSettings
from arenalab.pipelines.definitions import definitions
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.schedules import nightly_schedule
from arenalab.warehouse.ledger.run_log import attempts
from tests.pipelines.switch import switch_on


def at_two(day):
    return datetime(2026, 3, day, 2, tzinfo=UTC)


@pytest.fixture
def fire(home):
    """The schedule was switched on in the afternoon of the 1st."""
    with open_instance(home) as instance:
        state = switch_on(instance, at_two(1).replace(hour=15))

        def fire(day, preview=False, **nightly):
            if not preview:
                names = (state.instigator_origin_id, "nightly", state.instigator_type)
                facts = (TickStatus.SUCCESS, at_two(day).timestamp(), ["a run"])
                instance.create_tick(TickData(*names, *facts, selector_id=state.selector_id))
            notify = {"command": f"cat >> {home}/told"}
            settings = HomeSettings(
                time_zone="UTC", nightly={"profile": "smoke"} | nightly, notify=notify
            )
            context = dg.build_schedule_context(
                instance, at_two(day), repository_def=definitions.get_repository_def()
            )
            requests = nightly_schedule("everything", settings)(context)
            return [int(request.partition_key[-4:-2]) for request in requests]

        fire.partitions = lambda: instance.get_dynamic_partitions("runs")
        yield fire


def rows(home):
    return [(attempt.partition.day.day, attempt.status) for attempt in attempts(home)]


def test_missed_nights_are_told_and_the_last_of_them_run_first(home, fire):
    assert [fire(2), fire(3), fire(8, preview=True), rows(home)] == [[2], [3], [8], []]
    assert fire(8, catch_up=2) == [6, 7, 8]
    assert [fire(9), fire(11, catch_up=0), fire(13, catch_up=5)] == [[9], [11], [12, 13]]
    assert rows(home) == [(day, "missed") for day in (4, 5, 6, 7, 10, 12)]
    assert (home / "told").read_text().startswith("ArenaLab: 4 nights failed or were missed")
    assert "6 nights failed or were missed" in (home / "reports" / "smoke.html").read_text()


def test_a_tick_with_a_broken_profile_is_a_failed_night(home, fire):
    (profile := home / "mine.toml").write_text('base = "smoke"\nnethak.online = false')
    with pytest.raises(InputError):
        fire(2, profile=str(profile))
    assert rows(home) == [(2, "failed")]
    for told in (home / "told", home / "reports" / "mine.html"):
        assert "nethak" in told.read_text()


def test_a_preview_adds_no_partition(fire):
    assert (fire(8, preview=True), fire.partitions()) == ([8], [])
    assert (fire(2), fire.partitions()) == ([2], ["smoke/2026-03-02/0"])

import os
import shutil
from datetime import date
from types import SimpleNamespace

import pytest

import arenalab
from arenalab._errors import InputError
from arenalab._files import locked
from arenalab.warehouse.ledger import run_log
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.records import Attempt
from arenalab.warehouse.reading.selection import EpisodeFilter, select
from arenalab.warehouse.upkeep import housekeeping, space
from arenalab.warehouse.upkeep.repair import forget
from tests.commands import main
from tests.warehouse.batches import ask, publish, staged
from tests.warehouse.damage import commit, data_files


def test_old_steps_go_only_when_asked_and_lineage_stays(store, monkeypatch):
    monkeypatch.setattr(housekeeping, "GRACE_SECONDS", -1)
    for day in (1, 2, 3):
        with staged(store, day=day, seeds=range(10 * day, 10 * day + 6)) as stage:
            store.commit(stage, passed=True)
    lineage = select(store, "weapons", EpisodeFilter(last_day=date(2026, 1, 1))).lineage()["files"]
    with staged(store, "learner", day=3, policy="expert") as stage:
        stage.uses.update(lineage)
        store.commit(stage, passed=True)
    days = "SELECT DISTINCT day(day) FROM steps JOIN episodes USING (episode_id) ORDER BY 1"

    housekeeping.tidy(store)
    assert ask(store, days) == [(1,), (2,), (3,)]

    housekeeping.tidy(store, keep_steps_from=date(2026, 1, 3))
    assert ask(store, days) == [(1,), (3,)]
    assert ask(store, "SELECT count(*) FROM episodes") == [(24,)]
    assert select(store, "weapons", EpisodeFilter()).left_out == {"steps no longer kept": 6}

    publish(store, day=1, seeds=range(50, 52))
    housekeeping.tidy(store)
    assert all((store.home / file).exists() for file in lineage)


def test_only_the_present_champion_keeps_old_steps(store):
    steps = {day: commit(store, day=day).files_of("steps") for day in (1, 2, 3)}
    for asset, day, uses in (
        ("title", 1, ["data/models/former.safetensors", *steps[1]]),
        ("title", 2, ["data/models/present.safetensors", *steps[2]]),
        ("learner", 3, steps[3]),
    ):
        partition = Partition(day=date(2026, 1, day), profile="test", run_seed=0)
        with store.stage(asset, partition, "") as stage:
            stage.uses.update(uses)
            store.commit(stage, passed=True)
    housekeeping.tidy(store, keep_steps_from=date(2026, 1, 9))
    assert [file for file in store.ledger().needed if "/steps/" in file] == steps[2]


def test_the_folder_of_a_query_that_spilled_goes_with_its_catalogue(store, monkeypatch):
    monkeypatch.setattr(housekeeping, "GRACE_SECONDS", -1)
    commit(store)
    (spilled := store.path.resolve().with_suffix(".duckdb.tmp")).mkdir()
    (spilled / "block.tmp").touch()
    housekeeping.tidy(store)
    assert spilled.exists()
    commit(store, day=2)
    housekeeping.tidy(store)
    assert not spilled.exists()


def test_a_killed_runs_half_written_record_goes_and_a_live_ones_stays(store):
    commit(store)
    (runs := store.home / "data" / "runs").mkdir(exist_ok=True)
    for name in (".killed.tmp", ".live.tmp"):
        (runs / name).touch()
    os.utime(runs / ".killed.tmp", (0, 0))
    housekeeping.tidy(store, at_once=True)
    assert [path.name for path in runs.glob(".*")] == [".live.tmp"]


STEP_DAYS = "SELECT DISTINCT day(day) FROM steps JOIN episodes USING (episode_id) ORDER BY 1"


def days_kept(store, keep_step_days, today):
    housekeeping.tidy(store, housekeeping.first_kept_day(store, keep_step_days, today))
    return [day for (day,) in ask(store, STEP_DAYS)]


def test_steps_go_only_when_both_the_days_have_passed_and_the_nights_were_run(store):
    for day in (1, 2, 3, 4):
        commit(store, day=day)
    assert days_kept(store, 30, date(2027, 1, 5)) == [1, 2, 3, 4]
    assert days_kept(store, 3, date(2026, 1, 4)) == [1, 2, 3, 4]
    assert days_kept(store, 3, date(2027, 1, 5)) == [2, 3, 4]
    commit(store, day=30)  # under a clock that was ahead
    assert days_kept(store, 2, date(2026, 1, 5)) == [3, 4, 30]


def test_an_old_run_that_failed_keeps_its_steps_until_it_is_resumed(store):
    night = Partition(day=date(2026, 1, 1), profile="test", run_seed=0)
    failed = Attempt(partition=night, launched_by="ui", assets=("fights", "learner", "report"))
    for day in (1, 8, 9):
        commit(store, day=day)
    run_log.append(store.home, failed.ended("failed"))
    assert days_kept(store, 1, date(2026, 1, 10)) == [1, 9]
    resumed = Attempt(partition=night, launched_by="ui", assets=("learner", "report"))
    run_log.append(store.home, resumed.ended("succeeded"))
    assert days_kept(store, 1, date(2026, 1, 10)) == [9]


def test_clean_deletes_at_once_but_only_what_was_given_up(store, capsys):
    first, second, third = (commit(store, day=day) for day in (1, 2, 3))
    forget(store, first.partition)
    assert main(["clean"]) == 0
    assert data_files(store.home) == {*second.files, *third.files}
    assert main(["clean", "--keep-step-days", "1"]) == 0
    assert data_files(store.home) == {*second.files, *third.files} - {*second.files_of("steps")}
    assert "Freed" in capsys.readouterr().out


def test_clean_spares_what_a_living_run_may_be_reading(store):
    first, second = commit(store), commit(store, seeds=range(2))
    run_log.append(store.home, running := Attempt(partition=second.partition, launched_by="ui"))
    (folder := run_log.running_folder(store.home) / running.run_id).mkdir(parents=True)
    with locked(folder):
        assert not housekeeping.clean(store)
    assert set(first.files) < data_files(store.home)


def test_a_filling_disk_is_told_of_once_a_week_from_four_weeks_before(store, monkeypatch):
    night = sum((store.home / file).stat().st_size for file in commit(store).files)

    def told(nights_left):
        free = SimpleNamespace(free=(nights_left + 0.5) * night)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: free)
        return space.forecast(store)

    assert [left for left in range(40, 0, -1) if told(left)] == [27, 20, 13, 6]
    assert "room for about 20 more nights" in told(20)


def test_nothing_is_exported_into_data_and_a_folder_copied_there_blocks_nothing(store, tmp_path):
    commit(store)
    (tmp_path / "link").symlink_to(store.home / "data")
    for destination in (store.home / "data" / "mine", tmp_path / "link" / "steps" / "mine"):
        assert main(["export", str(destination), "--scenario=weapons", "--format=parquet"]) == 2
        with pytest.raises(InputError, match="would damage the warehouse"):
            arenalab.make_datasets(destination)
        assert not destination.exists()
    shutil.copytree(store.home / "data" / "steps", store.home / "data" / "mine")
    housekeeping.tidy(store)
    assert any((store.home / "data" / "mine").iterdir())

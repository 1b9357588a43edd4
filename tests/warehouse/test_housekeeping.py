from datetime import date

from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.reading.selection import EpisodeFilter, select
from arenalab.warehouse.upkeep import housekeeping
from tests.warehouse.batches import ask, publish, staged
from tests.warehouse.damage import commit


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

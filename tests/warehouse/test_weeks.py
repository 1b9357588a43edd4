"""A large home's manifest, whose past weeks have files of their own."""

import json
import random
import shutil
from datetime import UTC, date, datetime, timedelta

import pytest

from arenalab.warehouse.ledger import manifest_file
from arenalab.warehouse.ledger.batches import SHARED, Batch, Partition
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.integrity import DamageError
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep import housekeeping
from arenalab.warehouse.upkeep.doctor import examine
from arenalab.warehouse.upkeep.housekeeping import tidy
from arenalab.warehouse.upkeep.repair import forget, repair
from tests.warehouse.batches import ask, staged
from tests.warehouse.damage import commit, data_files, flip, unpack_release

DAYS = "SELECT day(day), count(*) FROM episodes GROUP BY ALL ORDER BY 1"
ALL = [(1, 6), (8, 6), (15, 6)]


def as_a_new_process():
    manifest_file.parse.cache_clear()
    manifest_file.stored.cache_clear()
    manifest_file._weeks.clear()


@pytest.fixture(autouse=True)
def every_home_is_large(monkeypatch):
    monkeypatch.setattr(manifest_file, "ONE_FILE_LIMIT", 0)
    as_a_new_process()
    yield
    as_a_new_process()


@pytest.fixture
def weeks(store):
    for day, _ in ALL:
        commit(store, day=day)
    return sorted(store.home.glob("data/weeks/*"))


def test_a_publish_writes_its_own_week_and_a_backup_needs_no_more(store, weeks, tmp_path):
    written = [path.stat().st_mtime_ns for path in weeks]
    commit(store, "others", day=15, policy="expert")
    assert [path.stat().st_mtime_ns for path in sorted(store.home.glob("data/weeks/*"))] == written
    own = json.loads((store.home / "manifest.json").read_text())
    assert (len(own["weeks"]), len(own["batches"])) == (2, 2)

    shutil.copytree(store.home / "data", tmp_path / "copy" / "data")
    shutil.copy(store.home / "manifest.json", tmp_path / "copy")
    as_a_new_process()
    copy = Warehouse(tmp_path / "copy")
    assert (ask(copy, DAYS), examine(copy.home).faults) == ([(1, 6), (8, 6), (15, 12)], {})
    assert ask(copy, "SELECT count(*) FROM scenarios") == [(1,)]


@pytest.mark.parametrize("mishap", ["flipped", "deleted", "flipped while in memory"])
def test_a_damaged_week_is_named_and_restored(store, weeks, mishap):
    intact, files = weeks[0].read_bytes(), data_files(store.home)
    store.ledger()
    weeks[0].unlink() if mishap == "deleted" else flip(weeks[0], random.Random(0))
    if "memory" not in mishap:
        as_a_new_process()
        for attempt in (tidy, commit, Warehouse.connect):
            with pytest.raises(DamageError, match=weeks[0].name):
                attempt(store)
    assert f"data/weeks/{weeks[0].name}" in repair(store).diagnosis.faults
    as_a_new_process()
    assert (weeks[0].read_bytes(), data_files(store.home)) == (intact, files)
    assert (ask(store, DAYS), examine(store.home).faults) == (ALL, {})


def test_a_week_that_has_no_copy_loses_no_file(store, weeks):
    files = data_files(store.home)
    shutil.rmtree(store.home / "manifests")
    flip(weeks[0], random.Random(0))
    as_a_new_process()
    done = repair(store)
    assert files <= data_files(store.home) | data_files(done.folder)
    assert examine(store.home).faults == {}


def test_a_replaced_week_and_its_files_last_as_long_as_its_catalogue(store, weeks, monkeypatch):
    first = store.ledger().batches[0]
    logs = {*first.files_of("episodes"), *first.files_of("steps")}
    forget(store, first.partition)
    shutil.rmtree(store.home / "manifests")
    monkeypatch.setattr(housekeeping, "_is_recent", lambda path: path.suffix == ".duckdb")
    for listing in store.home.glob("catalogues/*.files"):
        if not logs.isdisjoint(listing.read_text().split()):  # leave those that list its week
            listing.with_suffix(".duckdb").unlink()
    tidy(store)
    assert logs <= data_files(store.home)
    assert all(path.exists() for path in weeks)
    monkeypatch.setattr(housekeeping, "_is_recent", lambda _: False)
    tidy(store)
    assert logs.isdisjoint(data_files(store.home))
    assert len(list(store.home.glob("data/weeks/*"))) == 1
    as_a_new_process()
    assert (ask(store, DAYS), examine(store.home).faults) == (ALL[1:], {})


def test_a_shared_batch_makes_a_past_week_stale(store):
    def share(seeds):
        with staged(store, "shared", profile="", seeds=seeds) as stage:
            return store.commit(stage, passed=True)

    version = share(range(2)).version
    with staged(store, day=8) as stage:
        stage.inputs["shared"] = version
        store.commit(stage, passed=True)
    commit(store, day=15)
    assert ask(store, "SELECT day(day) FROM batches WHERE stale") == []
    assert share(range(3)).partition == SHARED
    assert ask(store, "SELECT day(day) FROM batches WHERE stale") == [(8,)]


def test_a_large_home_of_the_release_is_sound_before_and_after_it_is_divided(store):
    unpack_release(store.home)
    before = ask(store, DAYS)
    assert examine(store.home).faults == {}
    tidy(store)
    as_a_new_process()
    assert len(list(store.home.glob("data/weeks/*"))) == 2
    assert (ask(store, DAYS), examine(store.home).faults) == (before, {})


def test_adding_a_batch_gives_what_listing_them_all_afresh_does():
    dice, manifest, start = random.Random(0), Ledger(), datetime(2026, 1, 1, tzinfo=UTC)
    for number in range(300):
        day = dice.randrange(1, 30, 4)
        logs = [f"data/steps/{day}-{name}.parquet" for name in dice.sample(range(6), 2)]
        files = (*logs, f"data/scenarios/{dice.randrange(20)}.parquet")
        batch = Batch(
            batch_id=str(number),
            asset=dice.choice("ab"),
            partition=Partition(day=date(2026, 1, day), profile="test", run_seed=0),
            profile_hash="",
            status=dice.choice(["published", "published", "quarantined"]),
            written_at=start + timedelta(seconds=number),
            files=files,
            uses=tuple(dice.sample(manifest.files, min(number, 2))),
        )
        digests = {file: str(number) if "scenarios" in file else file for file in files}
        others = [old for old in manifest.batches if not batch.supersedes(old)]
        afresh = manifest.with_batches([*others, batch], manifest.digests | digests)
        manifest = manifest.with_batch(batch, digests)
        assert manifest == afresh
    assert manifest.replaced
    assert any("steps" in file for file in manifest.other_digests)

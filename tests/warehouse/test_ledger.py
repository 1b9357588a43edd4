"""The ledger follows from `data/`: lost, damaged or restored, a repair gives the right rows."""

import random
import shutil

import pytest

from arenalab._provenance import source_hash
from arenalab.warehouse.ledger import opening, run_log
from arenalab.warehouse.ledger.batches import SHARED
from arenalab.warehouse.ledger.integrity import DamageError
from arenalab.warehouse.ledger.records import Attempt
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep import housekeeping
from arenalab.warehouse.upkeep.doctor import check
from arenalab.warehouse.upkeep.housekeeping import tidy
from arenalab.warehouse.upkeep.repair import forget, repair
from arenalab.warehouse.writing import catalogue, own_tables
from tests.warehouse.batches import ask, staged
from tests.warehouse.damage import commit, data_files, flip

DAYS = "SELECT DISTINCT day(day) FROM episodes ORDER BY 1"
STALE = "SELECT asset FROM batches WHERE stale ORDER BY 1"


def everything(store):
    tables = [ask(store, f"FROM {name} ORDER BY ALL") for name in ("batches", "runs", "episodes")]
    return store.ledger().batches, tables, ask(store, "SELECT count(*) FROM steps")


def derive(store, asset, source, day=1):
    with staged(store, asset, day=day, policy="expert", seeds=[len(asset)]) as stage:
        stage.inputs[source] = store.ledger().version(source, stage.partition)
        stage.uses.update(store.ledger().input(source, stage.partition).files_of("steps"))
        return store.commit(stage, passed=True)


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A home with a replaced, a stale, a forgotten and an expired batch, and an earlier ledger."""
    store = Warehouse(tmp_path_factory.mktemp("history"))
    first = commit(store, day=2)
    shutil.copy(store.home / "ledger.sqlite", store.home / "older")
    derive(store, "learner", "fights", day=2)
    commit(store, day=2, seeds=range(3))
    commit(store, day=1)
    forget(store, commit(store, day=3).partition)
    run_log.append(store.home, Attempt(partition=first.partition, launched_by="ui").ended("failed"))
    tidy(store, keep_steps_from=first.partition.day)
    assert ask(store, STALE) == [("learner",)]
    return store.home


@pytest.fixture
def copy(history, home):
    return Warehouse(shutil.copytree(history, home, symlinks=True))


@pytest.mark.parametrize("mishap", ["deleted", "older", "torn"])
def test_a_lost_ledger_stops_all_writing_and_is_rebuilt_exactly(copy, mishap):
    before, files, path = everything(copy), data_files(copy.home), copy.home / "ledger.sqlite"
    path.write_bytes((copy.home / "older").read_bytes() if mishap == "older" else b"junk" * 99)
    if mishap == "deleted":
        path.unlink()
    for attempt in (tidy, commit, Warehouse.connect):
        with pytest.raises(DamageError, match="doctor --repair"):
            attempt(copy)
    assert list(repair(copy).diagnosis.faults) == ["ledger.sqlite"]
    assert (everything(copy), data_files(copy.home)) == (before, files)
    assert check(copy.home).faults == {}


def test_a_flipped_bit_in_the_ledger_is_noticed_or_changes_nothing(history, copy, sized):
    before, dice, path = everything(copy), random.Random(0), copy.home / "ledger.sqlite"
    intact, noticed = path.read_bytes(), 0
    written = [place for place, byte in enumerate(intact) if byte and not 60 <= place < 64]
    for place in dice.sample(written, sized(15, 1500)):  # those four bytes name a newer format
        path.write_bytes(
            intact[:place] + bytes([intact[place] ^ 1 << dice.randrange(8)]) + intact[place + 1 :]
        )
        noticed += bool(repair(copy).diagnosis.faults)
        assert everything(copy) == before
        for folder in ("data", "catalogues"):
            shutil.rmtree(copy.home / folder)
        shutil.copytree(history / "data", copy.home / "data")
    assert noticed


@pytest.mark.parametrize(
    "lost", ["records/000000002.json", "records/head.json", "runs/*", "*/*.json"]
)
def test_damaged_records_are_written_again_from_the_ledger(copy, lost):
    before, paths = everything(copy), list(copy.home.glob(f"data/{lost}"))
    for path in paths:
        flip(path, random.Random(0))
    assert {copy.home / file for file in repair(copy).diagnosis.faults} == set(paths)
    (copy.home / "ledger.sqlite").unlink()
    repair(copy)
    assert everything(copy) == before


def test_a_record_that_has_no_copy_costs_only_its_batch(store):
    lost, _ = commit(store, day=1), commit(store, day=2)
    flip(store.home / "data/records/000000001.json", random.Random(0))
    (store.home / "ledger.sqlite").unlink()
    assert set(lost.files_of("steps")) < data_files(repair(store).folder)
    assert (ask(store, DAYS), check(store.home).faults) == ([(2,)], {})


@pytest.mark.parametrize("restored", ["over it", "in its place", "data alone"])
def test_a_repair_does_not_undo_a_restore(store, tmp_path, restored):
    first = commit(store, day=1)
    before, backup = everything(store), shutil.copytree(store.home, tmp_path / "backup")
    forget(store, first.partition)
    later = commit(store, day=2)
    if restored != "over it":
        shutil.rmtree(store.home / "data")
    shutil.copytree(backup / "data", store.home / "data", dirs_exist_ok=True)
    if restored != "data alone":
        shutil.copy(backup / "ledger.sqlite", store.home)
    if restored != "in its place":
        with pytest.raises(DamageError, match="doctor --repair"):
            commit(store, day=3)
    done = repair(store)
    assert everything(store) == before
    assert restored != "over it" or set(later.files_of("steps")) < data_files(done.folder)
    commit(store, day=3)
    assert (ask(store, DAYS), check(store.home).faults) == ([(1,), (3,)], {})


def test_copying_old_data_in_to_mend_a_file_keeps_later_batches(store, tmp_path):
    (file,) = commit(store, day=1).files_of("steps")
    backup = shutil.copytree(store.home / "data", tmp_path / "backup")
    commit(store, day=2)
    (store.home / file).unlink()
    shutil.copytree(backup, store.home / "data", dirs_exist_ok=True)
    assert (repair(store).diagnosis.faults, ask(store, DAYS)) == ({}, [(1,), (2,)])


def test_a_publish_that_was_cut_short_leaves_nothing_unexplained(store, monkeypatch):
    commit(store, day=1)
    files = data_files(store.home)
    with monkeypatch.context() as patch:
        patch.setattr(catalogue, "built", lambda *_: 1 / 0)
        patch.setattr(opening, "_undo", lambda *_: None)
        with pytest.raises(ZeroDivisionError):
            commit(store, day=2)
    assert (check(store.home).faults, ask(store, DAYS)) == ({}, [(1,)])
    tidy(store)
    assert data_files(store.home) == files


def test_replaced_files_last_as_long_as_a_catalogue_that_lists_them(store, monkeypatch):
    first = commit(store)
    commit(store, seeds=range(2))
    monkeypatch.setattr(housekeeping, "_is_recent", lambda path, _: path.suffix == ".duckdb")
    tidy(store)
    assert set(first.files) < data_files(store.home)
    monkeypatch.setattr(housekeeping, "_is_recent", lambda *_: False)
    tidy(store)
    assert data_files(store.home) == set(store.ledger().files)


def test_a_shared_batch_makes_any_day_stale(store):
    assert commit(store, "shared", profile="", seeds=range(2)).partition == SHARED
    derive(store, "reader", "shared", day=8)
    derive(store, "second", "reader", day=8)
    assert ask(store, STALE) == []
    commit(store, "shared", profile="", seeds=range(3))
    assert ask(store, STALE) == [("reader",), ("second",)]


def test_an_edit_of_the_users_code_makes_its_batches_and_their_readers_stale(store, tmp_path):
    (code := tmp_path / "mine.py").write_text("first")
    with staged(store, "mine") as stage:
        stage.user_code["mine"], stage.code_files["mine"] = source_hash([code]), (str(code),)
        store.commit(stage, passed=True)
    reader, _ = derive(store, "reader", "mine"), commit(store)
    (store.home / "ledger.sqlite").unlink()
    repair(store)
    for text, stale in ("second", [("mine",), ("reader",)]), ("first", []):
        code.write_text(text)
        assert (ask(store, STALE), store.ledger().is_stale(reader)) == (stale, bool(stale))


@pytest.mark.parametrize("last", ["intact", "damaged"])
def test_a_catalogue_made_from_the_last_equals_one_built_whole(copy, last):
    copy.relink()
    if last == "damaged":
        copy.path.write_bytes(b"junk" * 5000)
        own_tables.stamp(copy.path)
    commit(copy, day=2)  # which makes its learner fresh again
    with copy.stage("fights", commit(copy, day=4).partition, "") as stage:
        copy.commit(stage, passed=True)
    changed = everything(copy)
    shutil.rmtree(copy.home / "catalogues")
    assert (everything(copy), ask(copy, STALE)) == (changed, [])

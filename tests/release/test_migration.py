"""A release's home is migrated once, whatever stops that and whatever state the home is in."""

import errno
import json
import os
import random
import shutil
import signal
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import arenalab
from arenalab._errors import InputError
from arenalab.warehouse.ledger import migration
from arenalab.warehouse.ledger.integrity import DamageError
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep.housekeeping import tidy
from arenalab.warehouse.writing.catalogue import spare_folder
from tests.commands import main
from tests.release.contents import rows_of
from tests.release.homes import contents, unpack
from tests.warehouse.damage import commit, data_files, flip

both_formats = pytest.mark.parametrize("number", [1, 2])


def assert_whole(number, home, names=("batches", "runs", "episodes", "models")):
    stored = {name: table for name, table in contents(number).items() if name in names}
    with arenalab.connect(home) as connection:
        for name, table in stored.items():
            assert rows_of(connection, name, table["columns"].split()) == table["rows"], name


def state(home):
    return {p.relative_to(home): p.read_bytes() for p in home.rglob("*") if p.is_file()}


def described(home):
    """Every fact of the ledger and of the records behind it."""
    batches = Warehouse(home).ledger().batches  # which migrates it, or finishes doing so
    records = {p: text for p, text in state(home / "data").items() if p.suffix == ".json"}
    return batches, records, data_files(home)


@both_formats
def test_it_happens_once_changes_no_data_and_leaves_a_sound_home(number, home):
    unpack(number, home)
    before = {path: text for path, text in state(home / "data").items() if path.suffix != ".json"}
    assert_whole(number, home)
    after = state(home)
    assert before.items() <= state(home / "data").items()
    assert not any((home / old).exists() for old in ("manifests", "runs.jsonl", "data/weeks"))
    assert json.loads((home / "manifest.json").read_text())["format_version"] == 3
    assert migration.migrate(home) is None
    assert state(home) == after
    assert main(["doctor"]) == 0
    (home / "ledger.sqlite").unlink()
    main(["doctor", "--repair"])
    assert_whole(number, home)


def test_replaced_files_are_still_deleted_in_time_and_unlisted_ones_are_set_aside(home):
    unpack(2, home)
    replaced = json.loads((home / "manifest.json").read_text())["replaced"]
    (home / "manifests" / "arriving").write_text(cut_short := f"data/steps/{'1' * 16}.parquet")
    for file in (*replaced, cut_short, unlisted := f"data/steps/{'0' * 16}.parquet"):
        (home / file).touch()
        os.utime(home / file, (0, 0))
    tidy(Warehouse())
    assert data_files(home).isdisjoint([*replaced, cut_short, unlisted])
    assert [path.name for path in home.glob("lost+found/*/data/steps/*")] == [Path(unlisted).name]
    assert_whole(2, home)


def migrate_until(home, limit):
    """Die by SIGKILL just before the disk is touched for the `limit`-th time."""
    left = iter(range(limit))

    def count(event, given):
        writes = event == "open" and given[2] & (os.O_WRONLY | os.O_RDWR)
        changes = event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "sqlite3.connect")
        if (writes or changes) and next(left, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    migration.migrate(home)


@pytest.mark.soak
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(("number", "lost"), [(1, False), (2, False), (2, True)])
def test_a_kill_at_any_point_loses_nothing(number, lost, tmp_path, sized):
    unpack(number, old := tmp_path / "old")
    if lost:
        (old / "manifest.json").unlink()
    expected = described(shutil.copytree(old, tmp_path / "whole"))
    for limit in range(0, 10_000, sized(29, 1)):
        home = shutil.copytree(old, tmp_path / str(limit), copy_function=os.link)
        (child := get_context("fork").Process(target=migrate_until, args=(home, limit))).start()
        child.join()
        assert described(home) == expected, limit
        shutil.rmtree(home)
        if child.exitcode != -signal.SIGKILL:
            break
    assert (child.exitcode, limit > 0) == (0, True)


@both_formats
def test_a_read_only_home_is_queried_as_it_is(number):
    with tempfile.TemporaryDirectory() as folder:
        unpack(number, home := Path(folder, "home"))
        for path in (Path(folder), home, *home.rglob("*")):
            path.chmod(0o555)
        before, user = state(home), os.geteuid()
        spare_folder.cache_clear()  # the other user cannot enter one that root made
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            assert_whole(number, home)
        finally:
            os.seteuid(user)
        assert state(home) == before


def test_a_full_disk_leaves_the_home_old_and_readable(home, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    unpack(2, home)
    before = (home / "manifest.json").read_bytes()
    monkeypatch.setattr(migration, "install", full)
    assert_whole(2, home)
    with pytest.raises((OSError, InputError)):
        commit(Warehouse())
    assert (home / "manifest.json").read_bytes() == before


@pytest.mark.parametrize("fault", ["lost", "torn", "flipped", "older", "week"])
def test_a_faulty_manifest_gives_way_to_its_copies(fault, home):
    unpack(2, home)
    text = (path := home / "manifest.json").read_bytes()
    if fault == "lost":
        path.unlink()
    elif fault == "week":
        flip(home / "data" / "weeks" / json.loads(text)["weeks"][0], random.Random(0))
    else:
        older = min(home.glob("manifests/*.json")).read_bytes()
        flipped = text.replace(b"2026-03-02", b"2026-03-03", 1)
        path.write_bytes({"torn": text[:900], "flipped": flipped, "older": older}[fault])
    assert_whole(2, home)


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "missing or damaged"), ('{"format_version": 99}', "has format 99")]
)
def test_a_manifest_that_cannot_be_read_is_refused_and_nothing_changes(text, cause, home):
    unpack(1, home)
    (home / "manifest.json").write_text(text)
    before = state(home)
    with pytest.raises(InputError, match=cause):
        arenalab.connect()
    assert state(home) == before


@pytest.mark.parametrize("table", ["steps", "episodes", "scenarios", "vocabulary"])
def test_damage_from_before_the_migration_gets_no_digest_that_vouches_for_it(table, home):
    unpack(1, home)
    path = min(home.glob(f"data/{table}/*"))
    if table == "scenarios":  # most of so small a file is metadata, where a flip changes no row
        rows = pq.read_table(path)
        pq.write_table(rows.set_column(3, rows.field("settings"), [["{}"]]), path)
    else:
        flip(path, random.Random(1))
    with pytest.raises(DamageError, match="has changed"):
        Warehouse().verified([path.relative_to(home).as_posix()])


def test_an_old_backup_can_be_restored_over_its_migrated_home(home):
    unpack(2, home)
    later = commit(Warehouse()).files_of("episodes")[0]
    unpack(2, home)
    assert_whole(2, home)
    assert main(["doctor"]) == 0
    assert len(list(home.glob(f"lost+found/*/{later}"))) == 1


def test_a_damaged_marker_undoes_nothing(home):
    unpack(2, home)
    batch = commit(Warehouse())
    (home / "manifest.json").write_text('{"format_version": 2}')
    assert batch in Warehouse().ledger().batches

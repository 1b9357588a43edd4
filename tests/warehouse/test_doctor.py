"""Damaged files: noticed, named and mended, with nothing deleted."""

import random
import shutil
from collections import Counter
from datetime import date

import pytest

from arenalab._commands.main import main
from arenalab._errors import InputError
from arenalab.analysis.results import derive
from arenalab.experiments.importing import import_games
from arenalab.sims.battlegrounds.advice.recorded.scripted import scripted_game
from arenalab.warehouse.ledger import opening
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.integrity import DamageError
from arenalab.warehouse.reading.models import verified_model
from arenalab.warehouse.reading.selection import EpisodeFilter, select
from arenalab.warehouse.upkeep import housekeeping
from arenalab.warehouse.upkeep.doctor import check
from arenalab.warehouse.upkeep.housekeeping import tidy
from arenalab.warehouse.upkeep.repair import forget, repair
from arenalab.warehouse.writing import catalogue
from tests.release.homes import unpack
from tests.warehouse.batches import ask, publish
from tests.warehouse.damage import commit, data_files, flip, unpack_release

DAYS = "SELECT DISTINCT day(day) FROM episodes ORDER BY 1"
RELEASED = Partition(day=date(2026, 3, 2), profile="released", run_seed=0)


@pytest.fixture(autouse=True)
def days_pass(monkeypatch):
    monkeypatch.setattr(housekeeping, "GRACE_SECONDS", -1)


@pytest.mark.parametrize("table", ["validations", "steps", "episodes", "scenarios"])
def test_every_flipped_bit_in_a_file_is_noticed(store, table):
    (file,) = publish(store).batch.files_of(table)
    intact, dice = (path := store.home / file).read_bytes(), random.Random(0)
    for _ in range(100):
        flip(path, dice)
        with pytest.raises(DamageError, match=path.name):
            store.verified([file])
        path.write_bytes(intact)
    assert store.verified([file]) == [path]


def test_learners_derived_tables_and_models_refuse_damaged_files(store):
    unpack_release(store.home)
    batches, dice = store.ledger().published(RELEASED), random.Random(0)
    flip(store.home / batches["nethack_behaviour_episodes"].files_of("steps")[0], dice)
    flip(store.home / batches["nethack_evaluation_episodes"].files_of("episodes")[0], dice)
    flip(model := min(store.home.glob("data/models/*.safetensors")), dice)
    with pytest.raises(DamageError):
        list(select(store, "weapons", EpisodeFilter()).chunks())
    with pytest.raises(DamageError), store.stage("results", RELEASED, "") as stage:
        derive(store, stage.part(), "nethack_results")
    with pytest.raises(DamageError):
        verified_model(store, model.stem)


def test_a_truncated_file_stops_no_other_publish_and_a_rerun_replaces_it(store):
    (file,) = commit(store, day=1).files_of("episodes")
    (store.home / file).write_bytes(b"PAR1")
    warnings = [finding for finding in publish(store, day=2).findings if not finding.success]
    assert [finding.offending for finding in warnings] == [[file]]
    commit(store, day=1)
    assert (check(store.home).faults, ask(store, DAYS)) == ({}, [(1,), (2,)])


@pytest.mark.parametrize(
    ("table", "days_left"),
    [("episodes", [(2,)]), ("steps", [(1,), (2,)]), ("scenarios", [(1,), (2,)])],
)
def test_repair_unpublishes_the_least_that_it_can(store, table, days_left):
    first, second = commit(store, day=1), commit(store, day=2, seeds=range(10, 16))
    flip(store.home / (file := first.files_of(table)[0]), random.Random(0))
    assert list(check(store.home).faults) == [file]
    done = repair(store)
    assert (done.folder / file).exists()
    assert (check(store.home).faults, ask(store, DAYS)) == ({}, days_left)
    assert store.ledger().version("fights", second.partition) == second.version
    for batch in (*done.unpublished, *done.reduced):
        day = batch.partition.day.day
        commit(store, day=day, seeds=range(6) if day == 1 else range(10, 16))
    assert select(store, "weapons", EpisodeFilter()).episodes == 12


def test_damaged_catalogues_and_indexes_are_made_again(store, capsys):
    commit(store)
    store.path.resolve().write_bytes(b"junk" * 5000)
    store.ledger().rows("UPDATE episode_index SET keys = substr(keys, 5)")
    assert main(["doctor"]) == 1
    assert "ledger.sqlite has changed" in capsys.readouterr().out
    assert len(repair(store).diagnosis.faults) == 2
    assert (main(["doctor"]), ask(store, DAYS)) == (0, [(1,)])


def test_a_forgotten_run_goes_and_its_files_follow(store):
    first, second = commit(store, day=1), commit(store, day=2)
    with pytest.raises(InputError, match="has the seeds 0"):
        forget(store, first.partition.model_copy(update={"run_seed": 5}))
    assert forget(store, first.partition) == [first]
    tidy(store)
    assert (ask(store, DAYS), data_files(store.home)) == ([(2,)], set(second.files))


class Killed(BaseException):
    pass


@pytest.mark.soak
def test_after_nights_of_mishaps_every_row_is_intact_or_named(store, sized, monkeypatch):
    """A kill is an exception at one of a publish's writes. `test_faults` kills real processes."""
    dice, truth, flipped, seen = random.Random(1), {}, set(), Counter()
    nights = sized(6, 30)
    for day in range(1, nights + 1):
        if day % 6 == 4:
            (store.home / "ledger.sqlite").unlink()
            with pytest.raises(DamageError):
                tidy(store)
            found = repair(store)
            assert set(found.diagnosis.faults) == {"ledger.sqlite", *flipped}
            for file in (*flipped, *(f for b in found.unpublished for f in b.files)):
                if file not in store.ledger().files:
                    truth.pop(file, None)
            flipped.clear()
        tidy(store)
        night = {"day": day, "seeds": range(10 * day, 10 * day + 2)}
        if day % 2 == 0:
            with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
                patch.setattr(opening, "_undo", lambda *_: None)
                step = dice.choice([(opening, "write"), (opening, "sync"), (catalogue, "built")])
                patch.setattr(*step, lambda *_: (_ for _ in ()).throw(Killed()))
                commit(store, policy="expert", **night)
        batch = commit(store, **night)
        truth |= {file: (store.home / file).read_bytes() for file in batch.files}
        if day % 3 == 2:
            file = dice.choice([*batch.files_of("episodes"), *batch.files_of("steps")])
            flip(store.home / file, dice)
            flipped.add(file)
            seen["flips"] += 1
    named = check(store.home).faults
    assert set(store.ledger().files) == set(truth)
    assert {f for f, was in truth.items() if (store.home / f).read_bytes() != was} == set(named)
    assert set(named) == flipped != set()
    repair(store)
    shutil.rmtree(store.home / "catalogues")
    assert len(ask(store, DAYS)) > nights - seen["flips"] - 1


def test_damage_to_a_duels_episodes_dethrones_nobody(store):
    unpack_release(store.home)
    kept = ("FROM latest_champions ORDER BY ALL", "SELECT batch_id, stale FROM batches ORDER BY 1")
    before = [ask(store, query) for query in kept]
    duel = store.ledger().published(RELEASED)["nethack_champions"]
    flip(store.home / duel.files_of("episodes")[0], random.Random(0))
    assert repair(store).reduced == [duel]
    assert ([ask(store, query) for query in kept], check(store.home).faults) == (before, {})


def test_a_damaged_model_costs_no_other_and_its_batch_must_run_again(store):
    unpack(2, store.home)
    batch = store.ledger().published(RELEASED)["nethack_online_models"]
    models = {path for (path,) in ask(store, "SELECT path FROM models")}
    flip(store.home / (lost := min(models.intersection(batch.files))), random.Random(0))
    repair(store)
    assert {path for (path,) in ask(store, "SELECT path FROM models")} == models - {lost}
    stale = {asset for (asset,) in ask(store, "SELECT asset FROM batches WHERE stale")}
    assert {batch.asset, "nethack_results"} <= stale
    assert store.ledger().input(batch.asset, RELEASED) is None
    assert check(store.home).faults == {}


def test_damaged_turns_are_worked_out_again_and_a_damaged_game_costs_no_other(store, capsys):
    labels = [{"game_id": f"{seed}" * 16, "origin": "typed"} for seed in range(3)]
    import_games(store, [scripted_game(n).model_copy(update=own) for n, own in enumerate(labels)])
    turns = "FROM recorded_turns ORDER BY game_id, turn"
    before = ask(store, turns)
    flip(min(store.home.glob("data/recorded_turns/*")), random.Random(0))
    assert (main(["doctor", "--repair"]), ask(store, turns)) == (0, before)
    (lost,) = store.ledger().read(file := store.ledger().files_of("recorded_games")[0])["game_id"]
    flip(store.home / file, random.Random(0))
    assert main(["doctor", "--repair"]) == 0
    assert lost.as_py() in capsys.readouterr().out
    assert ask(store, turns) == [row for row in before if lost.as_py() not in row]
    assert len(ask(store, "FROM recorded_games")) == 2

from datetime import date

import numpy as np
import pytest
import safetensors.numpy

from arenalab._errors import InputError
from arenalab.experiments.lab import Lab
from arenalab.experiments.loop import challenge, entrants, stage_model
from arenalab.experiments.titles import ModelKind, Title
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse
from tests.warehouse.batches import ask

KIND = ModelKind("nethack", "weapons", ["version"])
WIN, DRAW, LOSS = [1, 0.9, 1, 0.8], [1, -1, 1, 0], [-1, -0.9, -1, -0.8]


def title(day, seed=0):
    return Title(Warehouse(), Partition(day=date(2026, 1, day), profile="p", run_seed=seed), KIND)


def night(day, gains, seed=0, weight=None):
    """Publish a model of one weight, and a duel with these gains. Returns the model's id."""
    held = title(day, seed)
    lab = Lab(None, held.partition, held.store, None)
    with lab.store.stage("models", lab.partition, "") as stage:
        weights = {"layer": np.array([weight or day, seed], np.float32)}
        safetensors.numpy.save_file(weights, file := stage.folder / "model")
        row = {"game": "nethack", "scenario": "weapons", "policy": "dqn", "variant": "default"}
        row |= {"learning": "online", "scenario_id": "version", "settings": {}, "lineage": {}}
        stage_model(stage.part(), file, row | {"training_steps": 1, "training_seconds": 1}, [])
        lab.store.commit(stage, passed=True)
    (model,) = entrants(lab, "weapons")
    with lab.store.stage("champions", lab.partition, "") as stage:
        challenge(lab, stage, held, model, lambda *_: gains)
        assert lab.store.publish(stage).quarantine is None
    return model.model_id


def test_the_first_champion_is_the_best_on_selection_seeds(smoke_run):
    store = Warehouse(smoke_run.home)
    best = """SELECT model_id FROM episodes WHERE purpose = 'selection' AND scenario = 'weapons'
        GROUP BY ALL ORDER BY avg(total_reward) DESC, model_id LIMIT 1"""
    assert ask(store, "SELECT model_id FROM champions WHERE scenario = 'weapons'") == ask(
        store, best
    )


def test_the_title_passes_only_to_a_model_that_beats_its_holder():
    ids = [night(day, gains) for day, gains in enumerate([LOSS, LOSS, WIN, DRAW], start=1)]
    titles = "SELECT model_id, promoted, paired_episodes FROM champions ORDER BY day"
    assert ask(Warehouse(), titles) == [
        (ids[0], True, 0),
        (ids[0], False, 4),
        (ids[2], True, 4),
        (ids[2], False, 4),
    ]
    assert [model.model_id for model in title(5).holders()] == [ids[2], ids[0]]
    # A challenger that clearly lost is dropped, and one that drew is what training goes on from.
    starts = [title(day).start("last_challenger") for day in (1, 3, 4, 5)]
    assert starts == [None, ids[0], ids[2], ids[3]]
    assert title(5).start("champion") == ids[2]


def test_each_run_seed_has_a_title_of_its_own():
    first, second = night(1, LOSS, seed=0), night(1, LOSS, seed=1)
    assert [title(2, seed).start("champion") for seed in (0, 1, 2)] == [first, second, None]
    held = "SELECT model_id, defender_id FROM latest_champions ORDER BY run_seed"
    assert ask(Warehouse(), held) == [(first, None), (second, None)]


@pytest.mark.parametrize("weight", [np.nan, np.inf])
def test_a_model_that_is_not_finite_is_not_staged(weight):
    with pytest.raises(InputError, match=r"dqn in weapons: .* weights of layer are not finite"):
        night(1, WIN, weight=weight)


def test_a_stored_champion_that_is_not_finite_loses_its_title(monkeypatch):
    sound = night(1, WIN)
    with monkeypatch.context() as older_release:
        older_release.setattr("arenalab.experiments.loop.weights_not_finite", lambda _: [])
        night(2, WIN, weight=np.nan)
    assert title(3).start("champion") == title(3).start("last_challenger") == sound

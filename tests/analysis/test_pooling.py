"""Runs of one profile name are pooled only where their settings are equal."""

from datetime import date

import pytest

from arenalab.analysis.results import derive
from arenalab.sims.intervals import wilson
from arenalab.warehouse.ledger.batches import Partition
from tests.warehouse.batches import ask, staged

POOLED = "SELECT pooled_seeds FROM nethack_pooled_results WHERE monster = 'all'"


def night(store, run_seed, profile_hash="hash", **how):
    how |= {"run_seed": run_seed, "purpose": "evaluation"}
    with staged(store, "nethack_evaluation_episodes", **how) as stage:
        store.commit(stage, passed=True)
    partition = Partition(day=date(2026, 1, 1), profile="test", run_seed=run_seed)
    with store.stage("nethack_results", partition, profile_hash) as stage:
        derive(store, stage.part(), "nethack_results")
        store.commit(stage, passed=True)


def test_a_lone_jackal_is_not_pooled_with_twelve_monsters(store, caplog):
    night(store, 0)
    night(store, 1, "edited", monsters=["jackal"])
    assert ask(store, POOLED) == [([1],)]
    assert ask(store, "SELECT monster FROM nethack_pooled_results ORDER BY 1") == [
        ("all",),
        ("jackal",),
    ]
    assert "had other settings for seed 0" in caplog.text
    night(store, 2, "edited in the other game")
    assert ask(store, POOLED) == [([0, 2],)]


def test_replacing_rows_of_other_settings_is_said(store, caplog):
    night(store, 0)
    night(store, 0)
    assert not caplog.text
    night(store, 0, "edited")
    assert "nethack_results: replaced the rows of 2026-01-01" in caplog.text


def test_models_are_pooled_only_with_equal_hyperparameters(made_up):
    for seed, rate in enumerate([0.1, 0.5, 0.1]):
        model = {"model_id": str(seed), "run_seed": seed, "policy": "dqn"}
        lineage = f'{{"filter": {{"run_seeds": [{seed}]}}}}'
        made_up.add("models", [model], settings=f'{{"learning_rate": {rate}}}', lineage=lineage)
        made_up.add("nethack_results", [model], monster="all", episodes=10)
    assert made_up.ask(POOLED) == [{"pooled_seeds": [0, 2]}]


def test_a_learners_seeds_are_pooled_and_their_shared_fights_count_once(made_up):
    variants = ["default", "seed=1", "seed=2", "wide", "wide, seed=1"]
    rows = [{"variant": variant} for variant in variants]
    made_up.add("nethack_results", rows, episodes=100, win_rate=0.5, over_expert_margin=0.1)
    made_up.add("battlegrounds_lobby_results", rows, mean_place=3, ci_low=2.5, ci_high=3.5)
    for view, high in (("nethack", wilson(50, 100)[1]), ("battlegrounds", 3.5)):
        found = made_up.ask(f"FROM {view}_pooled_results ORDER BY variant")
        assert [(r["variant"], r["runs"], r["run_seeds"]) for r in found] == [
            ("default", 3, 1),
            ("wide", 2, 1),
        ]
        assert [row["ci_high"] for row in found] == pytest.approx([high] * 2)

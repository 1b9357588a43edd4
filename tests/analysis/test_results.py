from datetime import date

import pytest

from arenalab._errors import InputError
from arenalab.analysis.evaluated import evaluated
from arenalab.analysis.results import derive
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep.housekeeping import tidy
from tests.analysis.made_up import RUN
from tests.warehouse.batches import ask, publish


def shares(made_up, monster):
    query = f"SELECT action_name, share FROM nethack_figure_3 WHERE monster = '{monster}'"
    return {row["action_name"]: row["share"] for row in made_up.ask(query)}


def test_figure_3_counts_an_action_once_in_each_won_fight(made_up):
    made_up.learn_actions()
    archery = ["equip uncursed +0 bow", "fire uncursed +0 arrow", "fire cursed +0 ya", "attack"]
    fights = [
        {"actions": ["equip uncursed +0 tsurugi", "attack", "attack", "attack"]},
        {"actions": archery},
        {"actions": ["equip blessed +1 sling", "equip cursed +0 tsurugi"]},
        {"actions": ["wait"], "outcome": "death"},
        {"actions": ["wait"], "purpose": "selection"},
    ]
    made_up.play(fights, opponent="lich", outcome="win")
    made_up.derive("nethack_action_shares")
    assert shares(made_up, "lich") == {
        "attack": 2 / 7,
        "equip a ranged weapon": 2 / 7,
        "fire a projectile": 1 / 7,
        "equip tsurugi": 1 / 7,
        "equip cursed tsurugi": 1 / 7,
    }


def test_figure_3_calls_an_action_other_only_if_it_is_under_3_percent_both_ways(made_up):
    made_up.learn_actions()
    counts = {
        "lich": {"attack": 94, "wait": 3, "approach": 1, "unequip": 2},
        "trapper": {"attack": 88, "approach": 10, "wait": 1, "move randomly": 1},
    }
    made_up.play(
        [
            {"opponent": monster, "actions": [action], "outcome": "win"}
            for monster, actions in counts.items()
            for action, times in actions.items()
            for _ in range(times)
        ]
    )
    made_up.derive("nethack_action_shares")
    # Waiting reaches 3% against the lich alone, and approaching does in total.
    assert shares(made_up, "lich") == {
        "attack": 0.94,
        "wait": 0.03,
        "approach": 0.01,
        "other": 0.02,
    }
    assert shares(made_up, "trapper") == {"attack": 0.88, "approach": 0.1, "other": 0.02}


def test_real_returns_use_each_models_own_discount_and_scenario(made_up):
    models = [
        {"model_id": "half", "settings": '{"discount": 0.5}', "estimated_return": 3},
        {"model_id": "whole", "settings": '{"discount": 1}'},
    ]
    made_up.add("models", models, game="nethack")
    episodes = [
        {"rewards": [1, 0, 8]},
        {"rewards": [-1]},
        {"rewards": [4, 2], "purpose": "selection"},
        {"rewards": [99], "outcome": "engine_error"},
        {"rewards": [99], "scenario_id": "another field"},
    ]
    made_up.play(episodes, model_id="half")
    made_up.play(episodes[:2], model_id="whole")
    made_up.derive("model_scores", dict(RUN) | {"game": "nethack"})
    half, whole = made_up.ask("FROM model_scores ORDER BY model_id")
    assert (half["estimated_return"], half["real_return"], half["selection_return"]) == (3, 1, 6)
    assert half["real_return_margin"] == pytest.approx(12.706 * 2)
    assert (whole["real_return"], whole["selection_return"]) == (4, None)


def test_a_day_whose_steps_were_dropped_is_refused_and_not_counted_as_empty(store):
    publish(store, "nethack_evaluation_episodes", purpose="evaluation")
    tidy(store, keep_steps_from=date(2026, 1, 2))
    with pytest.raises(InputError, match="dropped"), evaluated(store, RUN, "nethack"):
        pass


@pytest.mark.parametrize(
    "table", ["nethack_results", "battlegrounds_lobby_results", "battlegrounds_turn_results"]
)
def test_a_run_without_such_games_publishes_no_results_and_passes(store, table):
    publish(store)
    with store.stage(table, RUN, "hash") as stage:
        derive(store, stage.part(), table)
        receipt = store.publish(stage)
    assert (receipt.quarantine, receipt.rows) == (None, {})


def test_a_run_analyses_both_games(smoke_run):
    store = Warehouse(smoke_run.home)
    scored = "SELECT model_id FROM model_scores WHERE selection_episodes > 0 ORDER BY 1"
    q_networks = "SELECT model_id FROM models WHERE scenario <> 'value_network' ORDER BY 1"
    assert ask(store, scored) == ask(store, q_networks)
    assert ask(store, "FROM model_scores WHERE estimated_return - real_return IS NOT NULL")
    assert ask(
        store, "SELECT DISTINCT paper FROM paper_claims WHERE measured NOTNULL ORDER BY 1"
    ) == [
        ("battlegrounds",),
        ("nethack",),
    ]
    same_wins = """
        SELECT bool_and(wins = round(win_rate * episodes)) FROM nethack_action_shares
        JOIN nethack_results USING (scenario, policy, variant, monster)"""
    assert ask(store, same_wins) == [(True,)]

"""What offline learners are given, and what the tables then say of it."""

import json

import pytest

import arenalab
from arenalab._errors import InputError
from arenalab.analysis.results import score_models
from arenalab.experiments.lab import Lab
from arenalab.experiments.offline_data import offline_data
from arenalab.experiments.playing import model_matches, play_matches
from arenalab.experiments.profiles.loading import load_profile
from arenalab.experiments.training import train
from arenalab.learning.graded_sets import ReferenceScores
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse
from tests.in_process import InProcess
from tests.warehouse.batches import ask

FIRST, SECOND = "2026-03-01", "2026-03-02"
LOGGED = """
base = "smoke"
name = "offline"
nethack.scenarios.dungeon = false
nethack.online.dqn = { steps = 600, actors = 8, curve_episodes = 0 }
nethack.offline.offline_cql = false
battlegrounds.online = false
battlegrounds.scenarios.lobby.field = "expert"
battlegrounds.offline.offline_bc = { updates = 2, hidden = [8], curve_episodes = 0 }
battlegrounds.evaluation.model_games = { greedy = 2, expert = 3 }
"""
LEARNED = """
[nethack.offline.offline_filtered_bc]
updates = 2
hidden = [8]
curve_episodes = 0
data.max_steps = 4000
variants.one_monster = { data.opponents = ["lich"], best_share = 1 }
variants.parquet.data = "My Fights"
variants.minari.data = "minari-v0"
"""


def night(store, profile, day, game, *assets):
    lab = Lab(profile, Partition(day=day, profile="offline", run_seed=0), store, InProcess())
    plan = profile.game(game)
    for asset in assets:
        with store.stage(f"{game}_{asset}", lab.partition, "") as stage:
            if asset == "behaviour_episodes":
                play_matches(lab, stage, plan.behaviour, "behaviour")
            elif asset == "evaluation_episodes":
                play_matches(
                    lab, stage, model_matches(lab, stage, plan, "evaluation"), "evaluation"
                )
            elif asset == "model_scores":
                score_models(store, stage.part(), game)
            else:
                train(lab, stage, plan.learners_of(asset))
            store.commit(stage, passed=True)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("offline")
    store, file = Warehouse(folder / "home"), folder / "offline.toml"

    def export(name, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("arenalab._exports.reference_scores", lambda _: ReferenceScores(0, 1, 1))
            arenalab.export(folder / name, "weapons", home=store.home, **options)

    file.write_text(LOGGED)
    night(store, load_profile(str(file)), FIRST, "nethack", "behaviour_episodes")
    export("My Fights", format="parquet")
    export("minari-v0")
    file.write_text(LOGGED + LEARNED)
    assets = ("behaviour_episodes", "online_models", "offline_models", "evaluation_episodes")
    for game in ("nethack", "battlegrounds"):
        night(store, load_profile(str(file)), SECOND, game, *assets, "model_scores")
    export("judged", format="parquet", purposes=["evaluation"])
    return store


def test_the_lineage_lists_exactly_the_episodes_that_were_learned_from(store):
    logged = arenalab.load_dataset("weapons", home=store.home, max_steps=4000)
    capped = logged.lineage
    assert any("mask" in own for own in capped["sampled"])
    listed = """SELECT count(*), sum(steps), any_value(lineage) FROM models
        JOIN model_episodes USING (model_id) JOIN episodes USING (episode_id)
        WHERE (models.game, models.variant) = ('nethack', 'default')"""
    ((episodes, steps, lineage),) = ask(store, listed)
    lineage = json.loads(lineage)
    assert (episodes, steps) == (lineage["episodes"], lineage["steps"])
    assert capped["episodes"] == lineage["players"][-1]["episodes"] > 3 * episodes
    of_lich = """SELECT episode_id FROM model_episodes JOIN models USING (model_id)
        WHERE variant = 'one_monster' ORDER BY 1"""
    opponents = f"SELECT DISTINCT opponent FROM episodes SEMI JOIN ({of_lich}) USING (episode_id)"
    assert ask(store, opponents) == [("lich",)]


def test_each_policy_of_the_data_has_its_kind_its_score_and_the_margin_over_it(store):
    rows = """SELECT data_policy, data_kind FROM offline_results
        WHERE (game, variant) = ('nethack', 'default') ORDER BY 1"""
    assert ask(store, rows) == [
        ("all", "script and trained model"),
        ("dqn", "trained model"),
        ("expert", "script"),
        ("exploring_baseline", "script"),
    ]
    won = "avg((outcome = 'win')::INTEGER), margin((outcome = 'win')::INTEGER) FROM episodes"
    ((data, data_half),) = ask(store, f"SELECT {won} WHERE (day, policy) = ('{FIRST}', 'expert')")
    ((own, half),) = ask(store, f"SELECT {won} WHERE (variant, purpose) = ('minari', 'evaluation')")
    (row,) = ask(
        store,
        """SELECT data_score, score, over_data, over_data_margin FROM offline_results
        WHERE (variant, data_policy, is_best) = ('minari', 'expert', true)""",
    )
    assert row == pytest.approx((data, own, own - data, (half**2 + data_half**2) ** 0.5))


def test_a_learner_is_compared_with_its_data_against_the_same_opponents(store):
    rows = """SELECT measure, episodes, over_data - (data_score - score) FROM offline_results
        WHERE (game, data_policy) = ('battlegrounds', 'all')"""
    assert ask(store, rows) == [("mean place", 3, 0)]
    fights = "SELECT DISTINCT episodes FROM offline_results WHERE variant = 'one_monster'"
    assert ask(store, fights) == [(3,)]


def test_both_formats_of_an_export_give_the_same_data(store):
    named = """SELECT DISTINCT lineage ->> '$.data_set.episodes_checksum', lineage -> 'players'
        FROM models WHERE variant IN ('minari', 'parquet')"""
    ((checksum, _),) = ask(store, named)
    assert len(checksum) == 64
    sets = ask(store, "SELECT DISTINCT data_set FROM offline_results ORDER BY 1")
    assert sets == [("My Fights",), ("minari-v0",), (None,)]


def learner_of(folder, data, scenario="weapons"):
    keys = f'nethack.offline.named = {{ only = ["{scenario}"], data = {data} }}'
    (folder / "named.toml").write_text(keys)
    learners = load_profile(str(folder / "named.toml")).nethack.offline
    return next(one for one in learners if one.player.policy == "named")


def test_an_export_of_evaluation_episodes_is_refused(store):
    with pytest.raises(InputError, match="must not learn from the episodes that judge it"):
        offline_data(learner_of(store.home.parent, '"judged"'), None)


def test_a_standard_set_needs_no_files(tmp_path):
    *_, lineage = offline_data(learner_of(tmp_path, '"arenalab/Weapons-Expert-v0"'), None)
    assert (lineage["steps"], lineage["players"][0]["kind"]) == (29_969, "script")


@pytest.mark.parametrize(
    ("data", "scenario", "message"),
    [
        ('"weapons-medum-v0"', "weapons", 'Did you mean "weapons-medium-v0"'),
        ('"weapons-medium-v0"', "items", "other features and actions than the scenario items"),
        ("3", "weapons", "give a table that filters"),
        ('"broken"', "weapons", "cannot be read as an export"),
    ],
)
def test_data_that_cannot_be_used_is_refused_as_the_profile_loads(
    tmp_path, data, scenario, message
):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "episodes.parquet").write_text("no Parquet")
    with pytest.raises(InputError, match=message):
        learner_of(tmp_path, data, scenario)

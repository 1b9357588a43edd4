"""Two nights of a tiny loop, in which the second builds on the first."""

import json

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from arenalab.warehouse.store import Warehouse
from tests.assets.test_assets import materialise
from tests.warehouse.batches import ask

LOOP = """
base = "smoke"
nethack.online.dqn = false
nethack.offline.offline_cql = false
nethack.behaviour.episodes = { exploring_baseline = 0, expert = 16, exploring_champion = 8 }
nethack.scenarios.weapons.monsters = ["jackal", "troll"]
nethack.scenarios.unseen = { monsters = ["wolf"], models_of = "weapons" }
nethack.evaluation = { fights_per_monster = 6, policies = ["champion", "random"] }

[nethack.offline.offline_bc]
when = "without_champion"
updates = 10
hidden = [8]

[nethack.online.climber]
start = ["champion", "offline_bc"]
steps = 400
actors = 8
batch_size = 32
replay.policies = ["expert", "exploring_champion"]

[nethack.online.heir]
start = "last_challenger"
when = "with_champion"
log_episodes = false
steps = 100
actors = 8

[nethack.online.follower]
start = "climber"
when = "with_champion"
log_episodes = false
steps = 100
actors = 8
"""
ASSETS = [
    *("behaviour_episodes", "online_models", "offline_models", "continued_models"),
    *("selection_episodes", "champions", "evaluation_episodes", "results", "report"),
]
FIRST, SECOND = "2026-03-01", "2026-03-02"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loop")
    (profile := folder / "loop.toml").write_text(LOOP)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARENALAB_HOME", str(folder / "home"))
        for day in (FIRST, SECOND):
            result = materialise(*(f"nethack_{name}" for name in ASSETS), day=day, profile=profile)
            assert result.success, result.get_step_failure_events()
        return Warehouse()


def champion(store, day):
    ((model_id,),) = ask(store, f"SELECT model_id FROM champions WHERE day = '{day}'")
    return model_id


def test_each_model_records_the_one_that_it_went_on_from(store):
    rows = ask(store, "SELECT day::VARCHAR, policy, model_id, lineage FROM models")
    ids = {(day, policy): model_id for day, policy, model_id, _ in rows}
    assert {(day, policy): json.loads(facts).get("parent") for day, policy, _, facts in rows} == {
        (FIRST, "offline_bc"): None,
        (FIRST, "climber"): ids[FIRST, "offline_bc"],
        (SECOND, "climber"): champion(store, FIRST),
        (SECOND, "heir"): champion(store, FIRST),
        (SECOND, "follower"): ids[SECOND, "climber"],
    }


def test_the_champion_plays_from_its_second_night_under_its_id(store):
    played = """SELECT DISTINCT day::VARCHAR, policy, purpose, model_id FROM episodes
        WHERE policy LIKE '%champion' ORDER BY ALL"""
    assert ask(store, played) == [
        (SECOND, "champion", "evaluation", champion(store, FIRST)),
        (SECOND, "exploring_champion", "behaviour", champion(store, FIRST)),
    ]


def test_the_duel_pairs_both_models_on_seeds_that_chose_neither(store):
    duel = """
        SELECT count(*), round(avg(one.total_reward - other.total_reward) - any_value(gain), 6)
        FROM champions AS title
        JOIN episodes AS other ON (other.day, other.model_id) = (title.day, defender_id)
        JOIN episodes AS one ON (one.seed, one.model_id) = (other.seed, challenger_id)
        WHERE one.purpose = 'selection'"""
    assert ask(store, duel) == ask(store, "SELECT max(paired_episodes), 0 FROM champions")


def test_replay_holds_both_nights_and_an_unlogged_learner_leaves_no_episodes(store):
    replayed = f"""SELECT (lineage ->> 'episodes')::INTEGER FROM models
        WHERE policy = 'climber' AND day = '{SECOND}'"""
    assert ask(store, replayed) == [(16 + 16 + 8,)]
    assert ask(store, "SELECT DISTINCT policy FROM episodes WHERE purpose = 'online'") == [
        ("climber",)
    ]


def test_a_scenario_that_is_only_evaluated_tries_the_models_of_another(store):
    assert ask(store, "SELECT DISTINCT purpose FROM episodes WHERE scenario = 'unseen'") == [
        ("evaluation",)
    ]
    tried = "SELECT DISTINCT model_id FROM nethack_results WHERE scenario = 'unseen'"
    assert set(ask(store, tried)) == {(None,), *ask(store, "SELECT model_id FROM models")}


def test_ratings_have_each_champion_and_script_with_the_expert_at_zero(store):
    rows = ask(
        store,
        f"""SELECT policy, model_id, rating, ci_low <= rating AND rating <= ci_high FROM ratings
        WHERE day = '{SECOND}' AND scenario = 'weapons'""",
    )
    ratings = {policy: rating for policy, _, rating, within in rows if within}
    assert set(ratings) == {"champion", "baseline", "expert", "random"}
    assert ratings["random"] < ratings["expert"] == 0
    assert {model_id for _, model_id, *_ in rows} == {None, champion(store, SECOND)}
    report = (store.home / "reports" / "loop.html").read_text()
    assert report.partition("<summary><h3>")[2].startswith("NetHack: strength by night")


@pytest.mark.parametrize("policy", ["offline_bc", "climber"])
def test_curves_have_the_evaluated_win_rate_and_tensorboard_has_the_same(store, policy):
    points = ask(
        store,
        f"""SELECT step FROM training_curves WHERE (policy, day) = ('{policy}', '{FIRST}')
        AND metric = 'evaluated_win_rate' ORDER BY step""",
    )
    assert len(points) == 5
    folder = store.home / "tensorboard" / f"loop {FIRST} seed 0 weapons {policy} default"
    events = EventAccumulator(str(folder), {"tensors": 0}).Reload().Tensors("evaluated_win_rate")
    assert [(event.step,) for event in events] == points

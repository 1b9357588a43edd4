"""A researcher's modules in a run: beside code that fails, after an edit, and compared."""

import shutil
import sys

import pyarrow.parquet as pq
import pytest

import arenalab
from arenalab._commands.main import main
from arenalab.experiments import user_code
from arenalab.experiments.failed_code import leave_out
from arenalab.experiments.profiles.loading import load_profile
from arenalab.sims.games import named_scenario
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import play
from arenalab.sims.user_failures import UserCodeError
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Stage
from arenalab.warehouse.writing.staging import Player
from tests.commands import ROOT, SMOKE_DAY, sql

PROFILE = """
base = "smoke"
[nethack]
scenarios.weapons.monsters = ["jackal", "troll"]
evaluation = { fights_per_monster = 4, selection_fights_per_monster = 1 }
policies.careless = "broken:careless"
online.dqn = false
online.critic = { algorithm = "actor_critic:train", steps = 300, actors = 8, hidden = [4] }
offline.offline_cql = false
offline.mended.algorithm = "mended:train"
offline.gru = { algorithm = "recurrent:train", updates = 1, batch_size = 2, seeds = 2 }
"""
FILES = {
    "study.toml": PROFILE,
    "broken.py": "def careless(seen):\n    return -1",
    "mended.py": "def train(data, seed, settings):\n    return settings['absent']",
}


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "study"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(user_code, "_imported", {})
    for name, text in FILES.items():
        (tmp_path / "study" / name).write_text(text)
    return tmp_path / "study"


def test_failing_code_costs_no_other_its_result_and_one_command_mends_it(study, capsys):
    words = ["run", "--profile", "study.toml", "--only", "nethack", "--day", SMOKE_DAY]
    steps = ["behaviour_episodes", "online_models", "offline_models", "evaluation_episodes"]
    assert main([*words, *(f"--select=nethack_{name}" for name in [*steps, "results"])]) == 1
    said = capsys.readouterr().err
    assert "Learner mended raised KeyError: 'absent' (mended.py, line 2)" in said
    assert "Policy careless chose action -1" in said
    assert [row["status"] for row in sql("FROM runs")] == ["failed"]
    runs = arenalab.compare("study").table.set_index("policy")["runs"]
    assert runs.to_dict() == {"baseline": 1, "expert": 1, "critic": 1, "gru": 2}
    assert sql("FROM episodes WHERE (policy, purpose) = ('critic', 'online')")
    kept = sql("SELECT model_id, training_seconds FROM models ORDER BY ALL")

    (study / "mended.py").write_text("def train(data, *_): return data.network(hidden=[4])")
    (study / "broken.py").write_text("def careless(seen): return seen['legal'][0]")
    assert main([*words, "--select", "mended"]) == 0
    assert not sql("FROM batches WHERE stale")
    query = "SELECT model_id, training_seconds FROM models WHERE policy <> 'mended' ORDER BY ALL"
    assert sql(query) == kept
    table = arenalab.compare("study").table
    pooled = sql("FROM nethack_pooled_results WHERE monster = 'all'")
    assert {row["policy"]: (row["runs"], row["win_rate"]) for row in pooled} == {
        row.policy: (row.runs, pytest.approx(row.mean)) for row in table.itertuples()
    }
    assert len(table) == 6


def test_a_learner_depends_only_on_the_policies_that_it_can_learn_from(study):
    (study / "study.toml").write_text(f"{PROFILE}offline.mended.data.policies = ['expert']")
    plan = load_profile("study.toml").nethack
    needs = {
        one.player.policy: {o.player.policy for o in plan.upstream(one)} for one in plan.offline
    }
    assert needs == {"mended": {"expert"}, "gru": {"exploring_baseline", "expert", "critic"}}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_battlegrounds_is_compared_one_field_at_a_time(smoke_home):
    lobby = arenalab.compare("smoke", "lobby")
    assert (lobby.tasks, lobby.measure) == (["greedy"], "mean place")
    assert "greedy is left out: its field is random, not greedy." in lobby.notes
    (place,) = sql("FROM battlegrounds_lobby_results WHERE policy = 'expert'")
    alone = arenalab.compare("smoke", "lobby", policies=["expert"]).table
    assert alone["mean"].tolist() == [place["mean_place"]]
    assert len(arenalab.compare("smoke", "six_turns").improvement) == 4 * 3


def test_the_episodes_that_a_policy_finished_before_it_failed_are_not_kept(tmp_path):
    stage = Stage(tmp_path, "asset", Partition(day=SMOKE_DAY, profile="test", run_seed=0), "")
    with (scenario := named_scenario("weapons", {})).open(1) as simulator:
        for name in ("sound", "failing"):
            with stage.part().episode_log(simulator, Player(name), "evaluation") as log:
                play(simulator, random_policy, [0], log)
    leave_out(stage, scenario, Player("failing"), UserCodeError("Policy failing raised"))
    (episodes,), (steps,) = tmp_path.glob("episodes/*"), tmp_path.glob("steps/*")
    assert (pq.read_table(episodes)["policy"].to_pylist(), steps.name) == (["sound"], episodes.name)
    assert stage.failures == ["Policy failing raised, in weapons."]

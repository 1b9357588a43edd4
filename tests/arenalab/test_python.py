"""The public Python calls."""

import re

import gymnasium as gym
import minari
import pyarrow.parquet as pq
import pytest

import arenalab
from tests import commands
from tests.test_docs import DOCS, SCRIPT_PAGES, blocks


def ask(query):
    with arenalab.connect() as connection:
        return connection.execute(query).fetchall()


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(arenalab, name).__doc__ for name in arenalab.__all__)


def test_a_loaded_model_plays_as_it_did_in_the_pipeline(smoke_home):
    ((model_id, episodes, win_rate, low, high, actions),) = ask("""
        SELECT model_id, episodes, win_rate, ci_low, ci_high, mean_actions FROM nethack_results
        WHERE policy = 'offline_cql' AND monster = 'all'""")
    policy = arenalab.load_policy(model_id)
    for form in (policy, lambda observation: policy(observation)):
        result = arenalab.evaluate(form, "weapons", episodes=episodes)
        measured = (result.win_rate, result.ci_low, result.ci_high, result.mean_actions)
        assert measured == pytest.approx((win_rate, low, high, actions))


def test_a_model_is_refused_by_an_environment_that_it_does_not_fit(smoke_home):
    ((model_id,),) = ask("SELECT model_id FROM models WHERE scenario = 'weapons' LIMIT 1")
    refusal = pytest.raises(arenalab.InputError, match="does not fit battlegrounds lobby")
    with gym.make("ArenaLab/Battlegrounds-v0") as env, refusal:
        arenalab.load_policy(model_id, env)
    with pytest.raises(arenalab.InputError, match="There is no model"):
        arenalab.load_policy("0" * 16)


def test_a_policy_class_gets_the_vocabulary_and_may_take_batches():
    class Waits:
        batched = True

        def __init__(self, spec):
            self.wait = [term.name for term in spec.vocabulary.actions].index("wait")

        def __call__(self, observations):
            return [self.wait] * len(observations["legal"])

    result = arenalab.evaluate(Waits, episodes=4, monsters=["lichen"], max_actions=5)
    assert (result.outcomes, result.mean_actions) == ({"timeout": 4}, 5)


def test_exports_hold_the_chosen_episodes(smoke_home, tmp_path):
    chosen = "FROM episodes WHERE (scenario, policy, purpose) = ('weapons', 'expert', 'behaviour')"
    ((episodes, steps),) = ask(f"SELECT count(*), sum(steps) {chosen}")
    assert arenalab.export(tmp_path / "expert-v0", "weapons", policies=["expert"]) == episodes
    data = minari.MinariDataset(tmp_path / "expert-v0" / "data")
    assert (data.total_episodes, data.total_steps) == (episodes, steps)
    with data.recover_environment() as env:
        first, _ = env.reset(seed=int(next(iter(data.storage.get_episode_metadata([0])))["seed"]))
    assert set(first["legal"]) == set(data[0].observations["legal"][0])

    words = ["export", tmp_path / "tables", "--policy", "expert", "--format", "parquet"]
    assert commands.arenalab(*words).stdout.startswith(f"Wrote {episodes} episodes")
    assert len(pq.read_table(tmp_path / "tables" / "steps.parquet")) == steps + episodes
    again = commands.arenalab(*words)
    assert (again.returncode, "already exists" in again.stderr) == (2, True)


@pytest.mark.parametrize("page", SCRIPT_PAGES)
def test_the_manuals_examples_run(page, smoke_home, tmp_path, monkeypatch):
    """Their sizes, which are written with underscores, are cut to a hundredth."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("arenalab.learning.graded_sets._ROUND_EPISODES", 12)
    for example in blocks(DOCS / page, "python") or pytest.fail("no example"):
        exec(re.sub(r"\b(\d+)_000\b", r"\g<1>0", example), {})

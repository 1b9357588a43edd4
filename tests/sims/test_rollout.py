import pyarrow as pa
import pytest

from arenalab.sims import rollout
from arenalab.sims.episodes import Episodes
from arenalab.sims.games import named_scenario, scenario_from_json
from arenalab.sims.policies import exploring
from arenalab.sims.replay import first_difference


def record(scenario, size, seeds):
    chunks = []
    with scenario.open(size) as simulator:
        policy = exploring(simulator.scripted_policy("expert"), 0.2)
        rollout.play(simulator, policy, seeds, chunks.append)
    by_seed = {}
    for chunk in chunks:
        first = 0
        for index, summary in enumerate(chunk.summaries.to_pylist()):
            rows = chunk.steps.slice(first, summary["steps"] + 1)
            by_seed[summary["seed"]] = Episodes(chunk.spec, chunk.summaries.slice(index, 1), rows)
            first += len(rows)
        assert first == len(chunk.steps)
    return by_seed


@pytest.fixture(params=["weapons", "items", "dungeon", "six_turns", "lobby"])
def scenario(request):
    return named_scenario(request.param, {})


def test_the_record_is_the_same_at_any_batch_and_chunk_size(scenario, monkeypatch):
    alone = record(scenario, 1, range(12))
    monkeypatch.setattr(rollout, "_ROWS_PER_CHUNK", 50)
    assert sorted(alone) == list(range(12))
    assert record(scenario, 5, range(12)) == alone


def test_an_episode_has_one_more_observation_than_actions(scenario):
    for episode in record(scenario, 4, range(6)).values():
        *acted, last = episode.steps.to_pylist()
        assert [row["t"] for row in (*acted, last)] == list(range(len(acted) + 1))
        assert all(row["action"] in row["legal"] for row in acted)
        assert not any(row["terminated"] or row["truncated"] for row in acted)
        assert (last["action"], last["reward"]) == (None, None)
        assert last["terminated"] != last["truncated"]
        total = episode.summaries["total_reward"][0].as_py()
        assert sum(row["reward"] for row in acted) == pytest.approx(total)


def test_stored_actions_replay_to_the_stored_steps(scenario):
    episodes = record(scenario, 4, range(6))
    with scenario_from_json(scenario.game, scenario.model_dump_json()).open(1) as simulator:
        assert [first_difference(simulator, e) for e in episodes.values()] == [None] * 6
        steps, rewards = episodes[0].steps, episodes[0].steps["reward"].to_pylist()
        altered = pa.array([rewards[0] + 1, *rewards[1:]], pa.float32())
        steps = steps.set_column(steps.column_names.index("reward"), "reward", altered)
        forged = Episodes(episodes[0].spec, episodes[0].summaries, steps)
        assert first_difference(simulator, forged) == "at step 1, reward came out otherwise"

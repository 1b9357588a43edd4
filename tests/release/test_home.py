"""A home that either release wrote opens whole."""

import pytest

import arenalab
from arenalab.assets.keys import asset_key
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.mirror import mirror_runs
from arenalab.warehouse.store import Warehouse
from tests.commands import arenalab as command
from tests.commands import sql
from tests.release.contents import rows_of
from tests.release.homes import contents, unpack


@pytest.fixture(autouse=True, params=[1, 2], ids="format {}".format)
def number(request, home):
    unpack(request.param, home)
    return request.param


def test_every_table_and_view_has_its_rows(number):
    with arenalab.connect() as connection:
        found = {
            name: rows_of(connection, name, stored["columns"].split())
            for name, stored in contents(number).items()
        }
    assert found == {name: stored["rows"] for name, stored in contents(number).items()}


def test_every_model_plays_its_evaluation_again():
    played = sql("""
        SELECT model_id, game, list(total_reward ORDER BY seed) AS returns FROM episodes
        WHERE purpose = 'evaluation' AND model_id IS NOT NULL AND policy != 'mcts' GROUP BY ALL""")
    assert len(played) == 5
    settings = {
        "nethack": {"scenario": "weapons", "monsters": ["jackal", "troll"]},
        "battlegrounds": {"scenario": "lobby", "field": "greedy"},
    }
    for row in played:
        policy, count = arenalab.load_policy(row["model_id"]), len(row["returns"])
        again = arenalab.evaluate(policy, episodes=count, **settings[row["game"]])
        assert [game["total_reward"] for game in again.episodes] == pytest.approx(row["returns"])


def test_episodes_of_each_scenario_replay():
    for row in sql("SELECT min(episode_id) AS id FROM episodes GROUP BY scenario"):
        done = command("replay", row["id"], "--verify")
        assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.soak
def test_the_next_night_learns_from_the_stored_ones_and_meets_their_champion(home, number, sized):
    if number not in sized([2], [1, 2]):
        pytest.skip("runs only with --soak")
    words = ["--profile", home / "released.toml", "--only", "nethack", "--day", "2026-03-03"]
    done = command("run", *words)
    assert done.returncode == 0, done.stderr
    before, after = sql("FROM champions WHERE game = 'nethack' AND day > '2026-03-01' ORDER BY day")
    assert after["defender_id"] == before["model_id"]
    (model,) = sql("FROM models WHERE learning = 'offline' AND day = '2026-03-03'")
    (logged,) = sql("""
        SELECT count(*) AS episodes FROM episodes
        WHERE game = 'nethack' AND purpose IN ('behaviour', 'online')""")
    assert model["lineage"]["episodes"] == logged["episodes"]


def test_dagster_is_told_of_the_stored_runs_once(home):
    with open_instance(home) as instance:
        for _ in range(2):
            mirror_runs(instance, Warehouse())
        first, second = (f"released/2026-03-0{day}/0" for day in (1, 2))
        assert instance.get_dynamic_partitions("runs") == [first, second]
        stored = instance.fetch_materializations(asset_key("nethack_results"), limit=9).records
        assert [record.partition_key for record in stored] == [second, first]
        for name in ("battlegrounds_lobby_results", "battlegrounds_earlier_nights"):
            assert instance.get_materialized_partitions(asset_key(name)) == {first}

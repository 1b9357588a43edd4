import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from tests.commands import arenalab, sql


def an_episode(scenario, home):
    query = (
        f"FROM episodes WHERE scenario = '{scenario}' AND policy = 'expert' ORDER BY ALL LIMIT 1"
    )
    return sql(query, home)[0]


@pytest.mark.parametrize(("scenario", "shown"), [("weapons", "@"), ("lobby", "> end turn")])
def test_a_stored_episode_is_shown_step_by_step(smoke_run, scenario, shown):
    episode = an_episode(scenario, smoke_run.home)
    done = arenalab("replay", episode["episode_id"], home=smoke_run.home)
    assert done.returncode == 0, done.stderr
    assert shown in done.stdout
    assert done.stdout.count("--- step ") == episode["steps"] + 1
    assert f"{episode['outcome']} after {episode['steps']} actions" in done.stdout


def test_verify_finds_a_changed_log(smoke_home):
    episode_id = an_episode("weapons", smoke_home)["episode_id"]
    assert arenalab("replay", episode_id, "--verify").returncode == 0
    for path in smoke_home.glob("data/steps/*"):
        steps = pq.read_table(path)
        place = steps.column_names.index("reward")
        pq.write_table(steps.set_column(place, "reward", pc.negate(steps["reward"])), path)
    done = arenalab("replay", episode_id, "--verify")
    assert (done.returncode, done.stdout) == (1, "")
    assert "at step 1, reward came out otherwise" in done.stderr


def test_an_unknown_episode_is_bad_input(smoke_run):
    done = arenalab("replay", "x' OR '1' = '1", home=smoke_run.home)
    assert done.returncode == 2
    assert "There is no episode" in done.stderr

import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from arenalab._errors import InputError
from arenalab.learning.best_episodes import are_best, flagged
from arenalab.learning.offline import train_offline
from arenalab.learning.settings import OFFLINE_PRESETS, OfflineSettings


def small(**changes):
    sizes = {"updates": 250, "batch_size": 64, "hidden": (32, 16), "learning_rate": 0.01}
    return OfflineSettings(**sizes | {"discount": 0.9, "device": "cpu"} | changes)


@pytest.mark.parametrize("algorithm", ["dqn", "cql", "iql"])
def test_q_learning_finds_the_best_play_in_random_logs(spec, logged, win_rate, algorithm):
    assert win_rate(train_offline(spec, logged(), small(algorithm=algorithm), seed=0).model) == 1


def test_without_rewards_it_does_not(spec, logged, win_rate):
    assert win_rate(train_offline(spec, logged(), small(zero_rewards=True), seed=0).model) < 0.7


def test_cloning_copies_an_expert(spec, logged, win_rate):
    training = train_offline(spec, logged("expert"), small(algorithm="bc", updates=60), seed=0)
    assert win_rate(training.model) == 1
    assert training.estimated_return is None


def test_cloning_the_best_episodes_finds_the_best_play_in_random_logs(spec, logged, win_rate):
    (chunk,) = logged()
    best = flagged([chunk], are_best(chunk.summaries, 0.25))
    settings = small(**OFFLINE_PRESETS["offline_bc"])
    assert win_rate(train_offline(spec, best, settings, seed=0).model) == 1
    assert win_rate(train_offline(spec, [chunk], settings, seed=0).model) < 1


def test_the_best_episodes_are_chosen_against_each_opponent_apart():
    returns = pa.table({"opponent": list("aaaabbbb"), "total_reward": [9, 8, 7, 6, 1, 3, 3, 0]})
    assert np.flatnonzero(are_best(returns, 0.25)).tolist() == [0, 5, 6]


def test_the_fitted_q_estimate_is_near_the_real_discounted_return(spec, logged):
    training = train_offline(spec, logged(), small(discount=0.8, fqe_updates=300), seed=0)
    (played,) = logged(training.model.policy(spec), episodes=30)
    rewards = played.steps["reward"].fill_null(0).to_numpy()
    real = np.sum(rewards * 0.8 ** played.steps["t"].to_numpy()) / 30
    assert real == pytest.approx(-0.1 - 0.08 + 6.4)
    assert training.estimated_return == pytest.approx(real, abs=0.2)


@pytest.mark.parametrize("algorithm", ["bc", "cql", "iql"])
def test_a_killed_training_resumes_to_the_same_weights_and_curve(
    spec, logged, same_weights, killed_at, tmp_path, algorithm
):
    settings = small(algorithm=algorithm, updates=50, fqe_updates=10, averaging=0.8)
    path, reports = tmp_path / "checkpoint", []
    whole = train_offline(spec, logged(), settings, seed=3)
    with pytest.raises(KeyboardInterrupt):
        train_offline(spec, logged(), settings, seed=3, checkpoint=path, progress=killed_at(0.55))
    resumed = train_offline(
        spec, logged(), settings, seed=3, checkpoint=path, progress=lambda n, _: reports.append(n)
    )
    assert (reports[0], reports[-1]) == (31, 60)
    assert same_weights(whole.model, resumed.model)
    assert (resumed.curve, resumed.estimated_return) == (whole.curve, whole.estimated_return)
    assert not path.exists()


def test_a_checkpoint_of_other_data_is_not_resumed(spec, logged, same_weights, killed_at, tmp_path):
    settings, path = small(updates=20), tmp_path / "checkpoint"
    with pytest.raises(KeyboardInterrupt):
        train_offline(
            spec, logged("expert"), settings, seed=0, checkpoint=path, progress=killed_at(0.5)
        )
    resumed = train_offline(spec, logged(), settings, seed=0, checkpoint=path)
    assert same_weights(resumed.model, train_offline(spec, logged(), settings, seed=0).model)


def test_no_episodes_is_an_error(spec):
    with pytest.raises(InputError, match="no toy duel episodes"):
        train_offline(spec, [], small(), seed=0)


def test_it_prints_nothing_writes_nothing_and_only_training_needs_d3rlpy(tmp_path):
    here = Path(__file__).resolve().parent
    script = f"""
import sys
sys.path[:0] = [{str(here.parents[1])!r}, {str(here)!r}]
import arenalab.learning.settings
assert "torch" not in sys.modules
import arenalab.learning.model, arenalab.learning.online
assert "d3rlpy" not in sys.modules
from conftest import Duel, play, random_policy
from arenalab.learning.offline import train_offline
games, chunks = Duel().open(4), []
play(games, random_policy, range(20), chunks.append)
settings = arenalab.learning.settings.OfflineSettings(updates=2, fqe_updates=2)
train_offline(games.spec, chunks, settings, seed=0)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not list(tmp_path.iterdir())

import itertools
import random

import numpy as np
import pyarrow as pa
import pytest
import torch

from arenalab._errors import InputError
from arenalab.learning.online import train_online
from arenalab.learning.settings import PAPER_DQN, OnlineSettings

# Each recipe keeps its width: a narrow net cannot open dqn's action gaps in so few updates.
SHORT = {"steps": 6000, "batch_size": 64, "learning_rate": 0.01, "discount": 0.9}
TINY = OnlineSettings(**SHORT | {"steps": 1000, "hidden": (32, 16), "device": "cpu"})


def train(scenario, settings=TINY, seed=1, **options):
    return train_online(scenario.open(16), settings, seeds=itertools.count(), seed=seed, **options)


def metric(training, name):
    return [point.value for point in training.curve if point.metric == name]


@pytest.mark.parametrize("recipe", [OnlineSettings(), PAPER_DQN], ids=["dqn", "dqn_paper"])
def test_it_learns_a_weapon_for_each_foe(duel, win_rate, recipe):
    training = train(duel(), recipe.model_copy(update=SHORT))
    assert win_rate(training.model) == 1
    returns = metric(training, "mean_return")
    assert np.mean(returns[-5:]) > np.mean(returns[:5]) + 3


def test_one_seed_gives_the_same_weights_and_another_does_not(duel, same_weights):
    first = train(duel())
    assert same_weights(first.model, train(duel()).model)
    assert not same_weights(first.model, train(duel(), seed=2).model)


def test_a_killed_training_resumes_to_the_same_weights_curve_and_log(
    duel, same_weights, killed_at, tmp_path
):
    path, whole_log, resumed_log, reports = tmp_path / "checkpoint", [], [], []
    whole = train(duel(), log=whole_log.append)
    for share in (0.35, 0.95):
        with pytest.raises(KeyboardInterrupt):
            train(duel(), checkpoint=path, progress=killed_at(share))
    resumed = train(
        duel(), checkpoint=path, log=resumed_log.append, progress=lambda n, _: reports.append(n)
    )
    assert reports[0] > 900
    assert reports[-1] == 1000
    assert same_weights(whole.model, resumed.model)
    assert resumed.curve == whole.curve
    assert [chunk.steps for chunk in resumed_log] == [chunk.steps for chunk in whole_log]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("fault", ["other seed", "damage"])
def test_an_unfit_checkpoint_is_not_resumed(duel, same_weights, killed_at, tmp_path, caplog, fault):
    path = tmp_path / "checkpoint"
    with pytest.raises(KeyboardInterrupt):
        train(duel(), seed=1 + (fault == "other seed"), checkpoint=path, progress=killed_at(0.5))
    if fault == "damage":
        path.write_bytes(path.read_bytes()[:-9])
    assert same_weights(train(duel(), checkpoint=path).model, train(duel()).model)
    assert "starts afresh" in caplog.text


def test_episodes_that_the_engine_lost_are_logged_and_not_learned_from(duel):
    chunks = []
    training = train(duel(failure_rate=0.5), log=chunks.append)
    outcomes = pa.concat_tables(chunk.summaries for chunk in chunks)["outcome"].to_pylist()
    assert "engine_error" in outcomes
    assert max(metric(training, "mean_return") + metric(training, "mean_target")) < 11


def test_global_state_is_left_as_it_was(duel):
    def state():
        generators = random.getstate(), np.random.get_state()[1].tolist()
        return generators, torch.get_rng_state().tolist(), torch.get_num_threads()

    before = state()
    train(duel(), TINY.model_copy(update={"threads": torch.get_num_threads() + 1, "steps": 64}))
    assert state() == before


def test_too_few_seeds_are_an_error(duel):
    with pytest.raises(InputError, match="seeds ran out"):
        train_online(duel().open(4), TINY, seeds=range(10), seed=0)


def test_a_missing_device_is_named(duel):
    with pytest.raises(InputError, match='no "cuda:99"'):
        train(duel(), OnlineSettings(device="cuda:99"))


def test_divergence_is_an_error_and_not_a_model(duel):
    with pytest.raises(InputError, match="Lower learning_rate"):
        train(duel(), TINY.model_copy(update={"learning_rate": 1e30}))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_model_trained_on_a_gpu_plays_on_the_cpu(duel, win_rate):
    assert win_rate(train(duel(), OnlineSettings(**SHORT, device="cuda")).model) == 1

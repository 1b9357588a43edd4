import itertools

import pytest

from arenalab._errors import InputError
from arenalab.learning.model import Model
from arenalab.learning.online import train_online
from arenalab.learning.settings import OnlineSettings

BRIEF = {"algorithm": "ppo", "hidden": (32, 16), "horizon": 4, "learning_rate": 0.01}


def train(scenario, keys, **options):
    settings = OnlineSettings(**BRIEF | keys, device="cpu")
    return train_online(scenario.open(64), settings, seeds=itertools.count(), seed=1, **options)


def test_it_learns_a_weapon_for_each_foe_and_a_second_training_keeps_that(duel, win_rate):
    first = train(duel(failure_rate=0.1), {"steps": 6000, "discount": 0.9}).model
    assert win_rate(first) == 1
    assert win_rate(train(duel(), {"steps": 256}, start=first).model) == 1


def test_it_keeps_the_choices_of_a_start_whose_scores_are_nearly_equal(duel, spec, win_rate):
    taught = train(duel(), {"steps": 6000, "discount": 0.9}).model
    flat = Model(spec, [taught.networks[0].scaled(0.001)], {"algorithm": "dqn"})
    assert win_rate(flat) == 1
    short_sighted = {"steps": 2048, "discount": 0.01}  # so rewards cannot teach the weapons again
    assert win_rate(train(duel(), short_sighted, start=flat).model) == 1


def test_it_imitates_stored_episodes(duel, logged, win_rate):
    def always_the_bow(seen):
        return 3 - 2 * (seen.legal[:, 1] == 1)

    keys = {"steps": 3000, "imitation": 100, "batch_size": 32}
    model = train(duel(), keys, replay=logged(always_the_bow, 30)).model
    assert win_rate(model) == pytest.approx(1 / 3)


def test_a_killed_training_resumes_to_the_same_weights(duel, same_weights, killed_at, tmp_path):
    keys, reports = {"steps": 3000, "epochs": 1}, []
    with pytest.raises(KeyboardInterrupt):
        train(duel(), keys, checkpoint=tmp_path / "saved", progress=killed_at(0.8))
    resumed = train(
        duel(), keys, checkpoint=tmp_path / "saved", progress=lambda n, _: reports.append(n)
    )
    whole = train(duel(), keys)
    assert reports[0] > 2400
    assert same_weights(whole.model, resumed.model)
    assert whole.curve == resumed.curve


def test_a_network_without_a_value_head_is_refused(duel):
    with pytest.raises(InputError, match="dueling = true"):
        train(duel(), {"dueling": False})

import warnings
from functools import partial

import d3rlpy
import numpy as np
import pytest
import torch

from arenalab._errors import InputError
from arenalab.learning.dataset import build_dataset
from arenalab.learning.masked.algorithms import build_learner
from arenalab.learning.model import Model
from arenalab.learning.network import ILLEGAL_Q
from arenalab.learning.offline import train_offline
from arenalab.learning.settings import OfflineSettings

WISH = 2


@pytest.fixture
def dataset(spec, logged):
    torch.manual_seed(0)
    return build_dataset(spec, logged(max_steps=5))


def fit(config, dataset, updates):
    algorithm = config.create()
    quiet = {"logger_adapter": d3rlpy.logging.NoopAdapterFactory(), "show_progress": False}
    algorithm.fit(dataset, n_steps=updates, n_steps_per_epoch=updates, **quiet)
    return algorithm


def test_a_researchers_own_algorithm_becomes_a_model_file(dataset, win_rate, tmp_path):
    config = d3rlpy.algos.NFQConfig(
        **dataset.factories(hidden=(32, 16)),
        n_critics=2,
        learning_rate=0.005,
        batch_size=64,
        gamma=0.7,
    )
    algorithm = fit(config, dataset, 250)
    dataset.model(algorithm).save(tmp_path / "nfq.safetensors")
    model = Model.load(tmp_path / "nfq.safetensors")
    assert (win_rate(model), len(model.networks), model.config["learner"]) == (1, 2, "nfq")

    seen = list(dataset.table.observations_at(dataset.first_rows[:9]))
    assert np.array_equal(algorithm.predict(seen), model.action_values(*seen).argmax(axis=1))


def test_an_illegal_actions_value_reaches_neither_the_target_nor_the_penalty(spec, logged):
    losses = []
    for wish in (0, 1000):
        torch.manual_seed(0)
        dataset = build_dataset(spec, logged())
        algorithm = d3rlpy.algos.DiscreteCQLConfig(**dataset.factories()).create()
        algorithm.create_impl(dataset.dataset_info.observation_signature.shape, spec.max_legal)
        for copies in (algorithm.impl.modules.q_funcs, algorithm.impl.modules.targ_q_funcs):
            copies[0].encoder.network.actions.weight.data[WISH, -1] = wish
        losses.append(algorithm.update(dataset.sample_transition_batch(200)))
    assert losses[0] == losses[1]
    assert losses[0]["loss"] < 20


def test_d3rlpys_view_of_the_episodes_loses_no_transition(spec, logged):
    (chunk,) = logged(episodes=40, max_steps=4)
    dataset = build_dataset(spec, [chunk])
    outcomes = chunk.summaries["outcome"].to_pylist()
    assert "timeout" in outcomes
    assert [not episode.terminated for episode in dataset.episodes] == [
        outcome == "timeout" for outcome in outcomes
    ]
    picked = [
        dataset.transition_picker(*dataset.buffer[n]) for n in range(dataset.transition_count)
    ]
    assert [one.reward[0] for one in picked] == chunk.steps["reward"].drop_null().to_pylist()
    actions = [one.observation[2][one.action[0]] for one in picked]
    assert actions == chunk.steps["action"].drop_null().to_pylist()


def test_cloning_has_a_masked_config(spec, logged, win_rate):
    dataset = build_dataset(spec, logged("expert"))
    assert (
        win_rate(dataset.model(fit(dataset.config(d3rlpy.algos.DiscreteBCConfig), dataset, 80)))
        == 1
    )


@pytest.mark.parametrize("kind", [d3rlpy.algos.DiscreteBCQConfig, d3rlpy.algos.DiscreteSACConfig])
def test_bcq_and_sac_learn_masked_and_their_models_act_as_they_do(
    kind, dataset, win_rate, tmp_path
):
    rates = {name: 0.01 for name in kind.__dataclass_fields__ if name.endswith("learning_rate")}
    if kind is d3rlpy.algos.DiscreteSACConfig:  # at a high temperature, waiting pays
        rates |= {"initial_temperature": 0.3, "temp_learning_rate": 0.001}
    config = dataset.config(
        kind, {"hidden": (32,)}, batch_size=64, gamma=0.7, target_update_interval=10, **rates
    )
    algorithm = fit(config, dataset, 150)
    dataset.model(algorithm).save(tmp_path / "model")
    model = Model.load(tmp_path / "model")
    assert win_rate(model) == 1
    seen = list(dataset.table.observations_at(dataset.first_rows[:9]))
    assert np.array_equal(algorithm.predict(seen), model.action_values(*seen).argmax(axis=1))


def test_a_bcq_model_keeps_to_what_the_logs_do(spec, logged):
    waiting = build_dataset(spec, logged(lambda seen: np.zeros(len(seen.t), int), episodes=20))
    config = waiting.config(d3rlpy.algos.DiscreteBCQConfig, learning_rate=0.01, beta=0)
    seen = waiting.table.observations_at(waiting.first_rows)
    scores = waiting.model(fit(config, waiting, 30)).action_values(*seen)
    assert (scores[:, 0] > -10).all()
    assert (scores[:, 1:] == ILLEGAL_Q).all()


@pytest.mark.parametrize("algorithm", ["bcq", "sac"])
def test_the_pipeline_trains_and_resumes_bcq_and_sac(
    algorithm, spec, logged, win_rate, same_weights, killed_at, tmp_path
):
    settings = OfflineSettings(
        algorithm=algorithm,
        alpha=0.5,
        updates=150,
        batch_size=64,
        hidden=(32,),
        learning_rate=0.015,
        discount=0.7,
        n_steps=1,
        feature_decay=0,
        feature_sparsity=0,
    )
    train = partial(train_offline, spec, logged(), settings, seed=0)
    whole = train().model
    assert (win_rate(whole), "action_flexibility" in whole.config) == (1, algorithm == "bcq")
    with pytest.raises(KeyboardInterrupt):
        train(checkpoint=tmp_path / "saved", progress=killed_at(0.5))
    assert same_weights(train(checkpoint=tmp_path / "saved").model, whole)


def test_plain_torch_learns_from_samples(dataset, win_rate):
    network = dataset.network(hidden=(32,))
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
    for _ in range(200):
        batch = dataset.sample(64)
        with torch.no_grad():
            best = network(batch.next_observations).amax(dim=1)
        chosen = network(batch.observations).gather(1, batch.choices[:, None])[:, 0]
        optimizer.zero_grad()
        (chosen - batch.returns - 0.7 * batch.discounts * best).square().mean().backward()
        optimizer.step()
    assert win_rate(dataset.model(network)) == 1


@pytest.mark.parametrize("shape", [{}, {"centre_advantages": True}, {"dueling": False}])
def test_a_saved_policy_acts_as_predict_does(dataset, shape, tmp_path):
    config = d3rlpy.algos.DQNConfig(**dataset.factories(**shape), learning_rate=0.003)
    algorithm = fit(config, dataset, 60)
    with warnings.catch_warnings(action="error", category=torch.jit.TracerWarning):
        algorithm.save_policy(str(tmp_path / "policy.pt"))
    seen = dataset.sample_transition_batch(200).observations
    traced = torch.jit.load(tmp_path / "policy.pt")(*map(torch.from_numpy, seen))
    assert traced.tolist() == algorithm.predict(seen).tolist()
    assert len(traced.unique()) > 1


def test_the_factories_make_the_pipelines_network(dataset):
    torch.manual_seed(1)
    ours = build_learner(dataset, OfflineSettings(), "cpu").impl.modules.q_funcs[0]
    torch.manual_seed(1)
    theirs = d3rlpy.algos.DiscreteCQLConfig(**dataset.factories()).create()
    theirs.create_impl(dataset.dataset_info.observation_signature.shape, dataset.spec.max_legal)
    torch.testing.assert_close(theirs.impl.modules.q_funcs[0].state_dict(), ours.state_dict())
    assert ours.encoder.network.means.any()


def test_the_penalty_on_logits_spares_the_mask(dataset):
    algorithm = dataset.config(d3rlpy.algos.DiscreteBCConfig, beta=0.5).create()
    algorithm.create_impl(dataset.dataset_info.observation_signature.shape, dataset.spec.max_legal)
    losses = algorithm.update(dataset.sample_transition_batch(64))
    assert 0 < losses["regularization_loss"] < losses["loss"] < 5


def test_an_algorithm_that_ignores_the_mask_is_refused_before_it_learns(dataset):
    stock = d3rlpy.algos.DiscreteBCQConfig(**dataset.factories())
    cloning = d3rlpy.algos.DiscreteBCConfig(encoder_factory=stock.encoder_factory)
    for config in (stock, cloning, d3rlpy.algos.DQNConfig(encoder_factory=stock.encoder_factory)):
        with pytest.raises(InputError, match="ignores the legal actions"):
            fit(config, dataset, 1)
    with pytest.raises(InputError, match="IQLConfig cannot be masked"):
        dataset.config(d3rlpy.algos.IQLConfig)
    with pytest.raises(InputError, match="not been trained"):
        dataset.model(d3rlpy.algos.DQNConfig().create())
    with pytest.raises(InputError, match='Did you mean "hidden"'):
        dataset.factories(hiden=(8,))

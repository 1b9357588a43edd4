import d3rlpy
import numpy as np
import pytest
import torch

from arenalab.learning.dataset import build_dataset
from arenalab.learning.model import Model
from arenalab.sims.errors import InputError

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
    assert win_rate(dataset.model(fit(dataset.cloning_config(), dataset, 80))) == 1


def test_an_algorithm_that_ignores_the_mask_is_refused(dataset):
    algorithm = fit(d3rlpy.algos.DiscreteBCQConfig(**dataset.factories()), dataset, 1)
    with pytest.raises(InputError, match="ignores the legal actions"):
        dataset.model(algorithm)
    with pytest.raises(InputError, match="not been trained"):
        dataset.model(d3rlpy.algos.DQNConfig().create())
    with pytest.raises(InputError, match='Did you mean "hidden"'):
        dataset.factories(hiden=(8,))

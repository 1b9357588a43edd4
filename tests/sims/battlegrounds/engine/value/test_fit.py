from types import SimpleNamespace

import numpy as np
import pytest

from arenalab.sims.battlegrounds.engine.native import ffi, lib
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.value.fit import Memory, fit, untrained
from arenalab.sims.battlegrounds.engine.value.network import Network, fitted_network


def test_the_gradient_is_the_slope_of_the_error():
    generator = np.random.default_rng(0)
    network = untrained(generator)
    memory = Memory(load_patch(), fitted_network(load_patch()), seed=0)
    memory.practice.learners = 2
    made, _ = memory.play(1)

    def loss_and_gradient():
        gradient, errors = Network(), ffi.new("double[2]")
        lib.bg_add_gradient(network.c, memory.examples, list(range(made)), made, gradient.c, errors)
        return sum(errors) / 2, gradient

    _, gradient = loss_and_gradient()
    for name, layer in network.layers.items():
        slope, losses = gradient.layers[name], []
        length = np.linalg.norm(slope)
        for step in (1e-3, -2e-3, 1e-3):
            layer += step * slope / length
            losses.append(loss_and_gradient()[0])
        assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(length, rel=0.03)


def test_a_fit_depends_on_its_arguments_alone(tmp_path):
    patch, weights = load_patch(), []
    for run, seed in enumerate((0, 0, 1)):
        fit(patch, 1, seed, tmp_path / f"{run}.npz", start=None)
        weights.append(Network.load(tmp_path / f"{run}.npz", patch).flat)
    assert (weights[0] == weights[1]).all()
    assert (weights[0] != weights[2]).any()


def test_weights_follow_their_cards_when_the_numbering_changes(tmp_path):
    patch, network = load_patch(), fitted_network(load_patch())
    network.save(tmp_path / "value.npz", patch)
    cards = [patch.cards[0], patch.cards[1]._replace(id="NEW"), *patch.cards[1:]]
    rows = Network.load(tmp_path / "value.npz", SimpleNamespace(cards=cards)).layers["minion"]
    first = lib.PLAIN_MINION_ROWS + 1
    assert not rows[first].any()
    assert rows[first + 1].any()
    assert (rows[first + 1] == network.layers["minion"][first]).all()

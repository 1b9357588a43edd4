import pytest
import torch

from arenalab.learning.dqn import DoubleDQN
from arenalab.learning.settings import OnlineSettings
from arenalab.learning.shrinkage import shrink_features


def test_long_vectors_shorten_short_ones_vanish_and_the_target_stays(spec):
    settings = OnlineSettings(hidden=(2,), learning_rate=0.02, feature_decay=1, feature_sparsity=5)
    learner = DoubleDQN(spec.vocabulary, settings, "cpu")
    table, target = learner.network.features.weight, learner.target.features.weight.clone()
    with torch.no_grad():
        table[:3] = torch.tensor([[3, 4], [0.3, 0.4], [0, 0]])
    table.grad = torch.zeros_like(table)
    for updates in range(1, 6):
        shrink_features(learner, learner.optimizer, settings, updates)
    # Five steps of 0.02 take a tenth off each length, and 0.5 more.
    assert table[:3].flatten().tolist() == pytest.approx([2.4, 3.2, 0, 0, 0, 0])
    assert torch.equal(learner.target.features.weight, target)

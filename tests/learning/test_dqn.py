import numpy as np
import pytest
import torch

from arenalab.learning.dqn import DoubleDQN
from arenalab.learning.settings import OnlineSettings
from arenalab.learning.transitions import Batch

WAIT, STRIKE, WISH = range(3)


def fixed(network, values):
    with torch.no_grad():
        network.actions.weight.zero_()
        network.actions.weight[: len(values), -1] = torch.tensor(values)


def test_the_target_values_the_online_networks_best_legal_action(spec):
    settings = OnlineSettings(dueling=False, share_parts=False, discount=0.5)
    learner = DoubleDQN(spec.vocabulary, settings, "cpu")
    fixed(learner.network, [1.0, 2.0, 999.0])
    fixed(learner.target, [80.0, 8.0, 999.0])
    legal = [[WAIT, STRIKE, -1], [WAIT, STRIKE, WISH], [STRIKE, -1, -1], [-1, -1, -1]]
    seen = np.zeros((4, 1), np.int16), np.ones((4, 1), np.float16), np.array(legal, np.int16)
    first = np.zeros(4, np.int64)
    lengths, terminated = np.array([1, 1, 3, 1]), np.array([False, False, False, True])
    batch = Batch(seen, first, np.ones(4, np.float32), lengths, seen, first, terminated)
    assert learner.targets(batch).flatten().tolist() == pytest.approx([5, 500.5, 2, 1])

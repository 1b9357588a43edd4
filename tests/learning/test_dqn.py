import numpy as np
import pytest
import torch

from arenalab.learning.dqn import DoubleDQN
from arenalab.learning.logs import read_logs
from arenalab.learning.settings import OnlineSettings
from arenalab.learning.training import Curve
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


@pytest.mark.parametrize("target_interval", [1, 7])
def test_each_batch_gets_its_own_targets_and_the_copies_stay_on_time(spec, logged, target_interval):
    settings = OnlineSettings(batch_size=8, target_interval=target_interval, discount=0)
    settings = settings.model_copy(update={"advantage_learning": 0, "feature_sparsity": 0})
    torch.manual_seed(0)
    learner = DoubleDQN(spec.vocabulary, settings, "cpu")
    stored, rng = read_logs(spec, logged("expert", 30)), np.random.default_rng(0)
    for updates in (130, 7, 3):
        learner.learn(stored, rng, updates, done=0, curve=Curve())
        copied = learner.target.bias.equal(learner.network.bias)
        assert copied == (learner.updates % target_interval == 0)
    assert learner.updates == 140
    batch = stored.sample(rng, 50, 1, 0)
    scores = learner.network(learner.network.read(*batch.observations)).detach().numpy()
    assert scores[np.arange(50), batch.choices] == pytest.approx(batch.returns, abs=1)

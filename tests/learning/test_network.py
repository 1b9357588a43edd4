import pytest
import torch

from arenalab.learning.flat_network import FlatNetwork
from arenalab.learning.network import ILLEGAL_Q, td_loss
from arenalab.learning.settings import NetworkSettings
from arenalab.sims.spec import Term, Vocabulary

FEATURES = torch.tensor([[0, 4, 6], [2, 5, 5]])
VALUES = torch.tensor([[1, 1, 0.5], [1, 0, 0]])
LEGAL = torch.tensor([[0, 1, -1, -1], [0, 5, 4, 3]])


def score(network, *seen):
    return network(network.read(*(part.numpy() for part in seen)))


def test_without_shared_parts_it_is_a_dense_dueling_network(spec):
    network = FlatNetwork(
        spec.vocabulary, NetworkSettings(share_parts=False, centre_advantages=True)
    )
    dense = torch.zeros(2, 7).scatter_add(1, FEATURES, VALUES)
    network.calibrate(FEATURES.numpy(), VALUES.numpy())
    standardised = dense * network.scales - network.means
    torch.testing.assert_close(standardised.mean(dim=0), torch.zeros(7))
    assert network.scales.tolist() == pytest.approx([1] * 6 + [2.8])
    hidden = (standardised @ network.features.weight + network.bias).relu()
    hidden = network.layers[0](hidden).relu()
    advantages = hidden @ network.actions.weight[:, :-1].T + network.actions.weight[:, -1]
    scores = score(network, FEATURES, VALUES, LEGAL)
    for row, legal in enumerate([[0, 1], [0, 5, 4, 3]]):
        expected = network.value(hidden[row]) + advantages[row, legal]
        expected -= advantages[row, legal].mean()
        torch.testing.assert_close(scores[row, : len(legal)], expected)
    assert scores[0, 2:].tolist() == [ILLEGAL_Q] * 2


@pytest.mark.parametrize("share_parts", [True, False])
def test_a_variant_inherits_what_was_learned_of_its_item(share_parts):
    actions = Term("wait"), Term("axe", ("axe", "+0")), Term("+1 axe", ("axe", "+1"))
    settings = NetworkSettings(share_parts=share_parts, dueling=False)
    network = FlatNetwork(Vocabulary((Term("foe"),), actions), settings)
    scores = score(network, torch.tensor([[0]]), torch.ones(1, 1), torch.tensor([[0, 1, 2]]))[0]
    wait, axe, variant = (
        torch.autograd.grad(one, network.actions.weight, retain_graph=True)[0] for one in scores
    )
    assert ((axe * variant).sum() > 0) == share_parts
    assert (axe * wait).sum() == 0


def test_an_empty_legal_list_stays_finite(spec):
    scores = score(
        FlatNetwork(spec.vocabulary, NetworkSettings()), FEATURES, VALUES, torch.full((2, 4), -1)
    )
    assert scores.isfinite().all()


def test_advantage_learning_lowers_the_targets_of_worse_actions_only():
    scores, targets = torch.tensor([[5.0, 1.0]] * 2), torch.tensor([[5.0], [1.0]])
    losses = td_loss(scores, torch.tensor([[0], [1]]), targets, 10, advantage_learning=0.5)
    assert losses.flatten().tolist() == [0, 0.5 * 2**2]

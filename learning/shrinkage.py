"""Pulling the features' vectors toward zero."""

import torch
from torch import nn

from arenalab.learning.network import QNetwork
from arenalab.learning.settings import LearnerSettings

_UPDATES_BETWEEN_PULLS = 5  # a pull passes over the whole table


@torch.no_grad()
def shrink_features(
    networks: nn.Module, optimizer: torch.optim.Optimizer, settings: LearnerSettings, updates: int
) -> None:
    """w *= max(0, 1 - step size * (feature_decay + feature_sparsity / |w|)), after each update.

    An inventory is nearly unique to its episode, so a free network learns each episode's luck by
    heart. This is weight decay plus the group lasso, which silences the features that do not pay.
    """
    decay, sparsity = settings.feature_decay, settings.feature_sparsity
    if updates % _UPDATES_BETWEEN_PULLS or not (decay or sparsity):
        return
    step = _UPDATES_BETWEEN_PULLS * optimizer.param_groups[0]["lr"]
    for network in networks.modules():
        # A target network has no gradient, and must stay as it was copied.
        if isinstance(network, QNetwork) and (table := network.features.weight).grad is not None:
            lengths = table.norm(dim=1, keepdim=True).clamp_(min=1e-9)
            table.mul_((1 - step * (decay + sparsity / lengths)).clamp_(min=0))

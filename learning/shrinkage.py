"""Weight decay and the group lasso, on the feature embeddings."""

import torch
from torch import nn

from arenalab.learning.network import QNetwork
from arenalab.learning.settings import LearnerSettings

_SHRINK_INTERVAL = 5  # in updates, as shrinking touches the whole table


@torch.no_grad()
def shrink_features(
    networks: nn.Module, optimizer: torch.optim.Optimizer, settings: LearnerSettings, updates: int
) -> None:
    """w *= max(0, 1 - step size * (feature_decay + feature_sparsity / |w|)), after each update.

    An inventory is nearly unique to its episode, so an unregularised network memorises each
    episode's result. The group lasso zeroes the features that do not lower the loss.
    """
    decay, sparsity = settings.feature_decay, settings.feature_sparsity
    if updates % _SHRINK_INTERVAL or not (decay or sparsity):
        return
    step = _SHRINK_INTERVAL * optimizer.param_groups[0]["lr"]
    for network in networks.modules():
        # A target network has no gradient, and must stay as it was copied.
        if isinstance(network, QNetwork) and any(w.grad is not None for w in network.parameters()):
            for table in network.feature_tables():
                lengths = table.norm(dim=1, keepdim=True).clamp_(min=1e-9)
                table.mul_((1 - step * (decay + sparsity / lengths)).clamp_(min=0))

"""Linear decay of the learning rate, and averaging of the weights late in training."""

import copy

import torch
from torch import nn

from arenalab.learning.settings import LearnerSettings

_UPDATES_BETWEEN_SAMPLES = 10


class Annealing(nn.Module):
    """Holds the running mean of the weights. A module, so that a checkpoint includes it."""

    samples: torch.Tensor

    def __init__(self, network: nn.Module, settings: LearnerSettings) -> None:
        super().__init__()
        self.mean = copy.deepcopy(network).requires_grad_(False)
        self.register_buffer("samples", torch.zeros((), dtype=torch.int64))
        self._settings = settings

    def after_update(
        self, network: nn.Module, optimizer: torch.optim.Optimizer, updates: int, done: float
    ) -> None:
        """Call after each update, with the share of the training that is `done`."""
        settings = self._settings
        for group in optimizer.param_groups:
            group["lr"] = settings.learning_rate * (1 - settings.learning_rate_decay * min(done, 1))
        averaging = settings.averaging and done > 1 - settings.averaging
        if averaging and updates % _UPDATES_BETWEEN_SAMPLES == 0:
            self.samples += 1
            for mean, latest in zip(self.mean.parameters(), network.parameters(), strict=True):
                mean.lerp_(latest.detach(), 1 / int(self.samples))

    def finish(self, network: nn.Module) -> None:
        """Give the network its mean weights, if any were gathered."""
        if self.samples:
            for mean, latest in zip(self.mean.parameters(), network.parameters(), strict=True):
                latest.detach().copy_(mean)

"""The update rule of masked dueling double DQN."""

import copy

import numpy as np
import torch
from torch import Tensor, nn

from arenalab.learning.actors import ExploringActors
from arenalab.learning.annealing import Annealing
from arenalab.learning.network import IndexedBatch, QNetwork, td_loss
from arenalab.learning.networks import build_network
from arenalab.learning.settings import OnlineSettings
from arenalab.learning.shrinkage import shrink_features
from arenalab.learning.training import Curve
from arenalab.learning.transitions import Batch, Transitions
from arenalab.learning.warm_start import WarmStart
from arenalab.sims.simulator import Integers, Observations
from arenalab.sims.spec import Vocabulary

_ROUND_SAMPLES = 8192


class DoubleDQN(nn.Module):
    """Moves Q(s, a) toward r + discount * Q'(s', the legal a' with the highest Q(s', a')).

    A policy's logits are not values, and fitting values to them scrambles its choices. So a policy
    to start from stays as it is, as a guide, and Q starts at 0. The best action is then that with
    the highest Q(s, a) + imitation * log guide(a | s), as in KL-regularised control.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        settings: OnlineSettings,
        device: str,
        start: WarmStart | None = None,
    ) -> None:
        super().__init__()
        self.network = build_network(vocabulary, settings).to(device)
        self.guide: QNetwork | None = None
        if start:
            start.copy_into(self.network)
            if not start.has_values and settings.imitation:
                self.guide = copy.deepcopy(self.network).requires_grad_(False)
                self.network.load_state_dict((start.values or start.network.scaled(0)).state_dict())
        self.target = copy.deepcopy(self.network).requires_grad_(False)
        self.annealing = Annealing(self.network, settings)
        self.optimizer = torch.optim.Adam(
            self.network.parameters(),
            lr=settings.learning_rate,
            eps=settings.adam_epsilon,
            fused=True,
        )
        self.updates = 0
        self._settings = settings
        self._device = device
        self._target_is_current = False  # just copied, so that one pass serves both networks
        self._calibrated = start is not None
        updates_at_full_rate = settings.steps * settings.samples_per_step / settings.batch_size
        self._target_interval = max(
            settings.target_interval, round(settings.target_share * updates_at_full_rate)
        )
        # In a round that began at one copy and ran to the next, the two networks would be one.
        self._longest_round = max(
            min(_ROUND_SAMPLES // settings.batch_size, self._target_interval // 2), 1
        )

    def play_and_learn(
        self, actors: ExploringActors, rng: np.random.Generator, curve: Curve
    ) -> None:
        """Take one action in every slot, and make the updates that are then due."""
        settings, total = self._settings, self._settings.steps
        actors.step(self.act(actors.rollout.observations))
        steps = min(actors.steps, total)
        samples_due = (steps - settings.warm_up * total) * settings.samples_per_step
        due = int(samples_due // settings.batch_size) - self.updates
        if actors.can_replay and due > 0:
            if not (self.updates or self._calibrated):
                self.network.calibrate(*actors.replay.sample_observations(rng))
            self.learn(actors.replay, rng, due, steps / total, curve)

    def learn(
        self, replay: Transitions, rng: np.random.Generator, updates: int, done: float, curve: Curve
    ) -> None:
        """Make this many updates, with this share of the training `done`.

        A pass through a network has a fixed cost, so a few batches are drawn together and
        get their targets in one pass. Such a round never spans a copy to the target network.
        """
        settings, size, last = self._settings, self._settings.batch_size, self.updates + updates
        while self.updates < last:
            until_copy = self._target_interval - self.updates % self._target_interval
            count = min(self._longest_round, until_copy, last - self.updates)
            batch = replay.sample(rng, count * size, settings.n_steps, settings.discount)
            targets, choices = self.targets(batch), self._column(batch.choices)
            for first in range(0, count * size, size):
                rows = slice(first, first + size)
                seen = self.network.read(*(part[rows] for part in batch.observations))
                curve.record({"loss": self._update(seen, choices[rows], targets[rows], done)})
            curve.record({"mean_target": targets.mean().item()})

    @torch.no_grad()
    def act(self, observations: Observations) -> Integers:
        """The legal action with the highest value, in every slot."""
        seen = self.network.read(observations.features, observations.values, observations.legal)
        places = self._best(seen, self.network(seen))[:, 0].cpu().numpy()
        return np.asarray(observations.legal[np.arange(len(places)), places], np.int64)

    @torch.no_grad()
    def targets(self, batch: Batch) -> Tensor:
        """What the batch's first actions are worth, as a column."""
        next_observations = self.network.read(*batch.next_observations)
        scores: Tensor = self.network(next_observations)
        best = self._best(next_observations, scores)
        if not self._target_is_current:
            scores = self.target(next_observations)
        weights = (self._settings.discount**batch.lengths * ~batch.terminated).astype(np.float32)
        return self._column(batch.returns) + self._column(weights) * scores.gather(1, best)

    def networks(self) -> list[QNetwork]:
        """The networks whose mean score picks the same actions as `act`."""
        if self.guide:
            return [self.guide, self.network.scaled(1 / self._settings.imitation)]
        return [self.network]

    def _best(self, seen: IndexedBatch, scores: Tensor) -> Tensor:
        """The place of each observation's best action, as a column."""
        if self.guide:
            scores = scores / self._settings.imitation + self.guide(seen)
            scores[~torch.from_numpy(seen.allowed)] = -torch.inf
        return scores.argmax(dim=1, keepdim=True)

    def _update(self, seen: IndexedBatch, choices: Tensor, targets: Tensor, done: float) -> float:
        """Take one gradient step, and return its loss."""
        settings = self._settings
        scores = self.network(seen)
        # Wider gaps between the values would only drown the guide's in their noise.
        widening = 0 if self.guide else settings.advantage_learning
        loss = td_loss(scores, choices, targets, settings.huber_delta, widening).mean()
        self.optimizer.zero_grad()
        torch.autograd.backward(loss)
        self.optimizer.step()
        self.updates += 1
        shrink_features(self.network, self.optimizer, settings, self.updates)
        self.annealing.after_update(self.network, self.optimizer, self.updates, done)
        self._target_is_current = self.updates % self._target_interval == 0
        if self._target_is_current:
            self.target.load_state_dict(self.network.state_dict())
        return loss.item()

    def _column(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device).unsqueeze(1)

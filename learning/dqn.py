"""The update rule of masked dueling double DQN."""

import copy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from arenalab.learning.actors import ExploringActors
from arenalab.learning.annealing import Annealing
from arenalab.learning.network import QNetwork, td_loss
from arenalab.learning.settings import OnlineSettings
from arenalab.learning.shrinkage import shrink_features
from arenalab.learning.training import Curve
from arenalab.learning.transitions import Batch
from arenalab.learning.warm_start import WarmStart
from arenalab.sims.simulator import Integers, Observations
from arenalab.sims.spec import Vocabulary


class DoubleDQN(nn.Module):
    """Moves Q(s, a) toward r + discount * Q'(s', the legal a' with the highest Q(s', a')).

    A policy's logits are not values, and fitting values to them would at first scramble its
    choices. So after a start from one, a fading cross-entropy keeps softmax(Q) close to it.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        settings: OnlineSettings,
        device: str,
        start: WarmStart | None = None,
    ) -> None:
        super().__init__()
        self.network = QNetwork(vocabulary, settings).to(device)
        self.teacher: QNetwork | None = None
        if start:
            start.copy_into(self.network)
            if not start.has_values and settings.imitation:
                self.teacher = copy.deepcopy(self.network).requires_grad_(False)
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
        self._calibrated = start is not None
        updates_at_full_rate = settings.steps * settings.samples_per_step / settings.batch_size
        self._target_interval = max(
            settings.target_interval, round(settings.target_share * updates_at_full_rate)
        )

    def play_and_learn(
        self, actors: ExploringActors, rng: np.random.Generator, curve: Curve
    ) -> None:
        """Take one action in every slot, and make the updates that are then due."""
        settings, total = self._settings, self._settings.steps
        actors.step(self.act(actors.rollout.observations))
        steps = min(actors.steps, total)
        samples_due = (steps - settings.warm_up * total) * settings.samples_per_step
        while actors.can_replay and (self.updates + 1) * settings.batch_size <= samples_due:
            if not (self.updates or self._calibrated):
                self.network.calibrate(*actors.replay.sample_observations(rng))
            batch = actors.replay.sample(
                rng, settings.batch_size, settings.n_steps, settings.discount
            )
            curve.record(self.update(batch, steps / total))

    @torch.no_grad()
    def act(self, observations: Observations) -> Integers:
        """The legal action with the highest value, in every slot."""
        seen = observations.features, observations.values, observations.legal
        places = self.network(self.network.read(*seen)).argmax(dim=1).cpu().numpy()
        return np.asarray(observations.legal[np.arange(len(places)), places], np.int64)

    @torch.no_grad()
    def targets(self, batch: Batch) -> Tensor:
        """What the batch's first actions are worth, as a column."""
        next_observations = self.network.read(*batch.next_observations)
        best = self.network(next_observations).argmax(dim=1, keepdim=True)
        weights = (self._settings.discount**batch.lengths * ~batch.terminated).astype(np.float32)
        later: Tensor = self.target(next_observations).gather(1, best)
        return self._column(batch.returns) + self._column(weights) * later

    def update(self, batch: Batch, done: float) -> dict[str, float]:
        """Take one gradient step, with this share of the training `done`."""
        settings = self._settings
        targets = self.targets(batch)
        seen = self.network.read(*batch.observations)
        scores = self.network(seen)
        choices = self._column(batch.choices)
        loss = td_loss(
            scores, choices, targets, settings.huber_delta, settings.advantage_learning
        ).mean()
        if self.teacher:
            straying = functional.cross_entropy(scores, self.teacher(seen).softmax(dim=1))
            loss = loss + settings.imitation * (1 - done) * straying
        self.optimizer.zero_grad()
        torch.autograd.backward(loss)
        self.optimizer.step()
        self.updates += 1
        shrink_features(self.network, self.optimizer, settings, self.updates)
        self.annealing.after_update(self.network, self.optimizer, self.updates, done)
        if self.updates % self._target_interval == 0:
            self.target.load_state_dict(self.network.state_dict())
        return {"loss": loss.item(), "mean_target": targets.mean().item()}

    def _column(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device).unsqueeze(1)

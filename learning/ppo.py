"""Proximal policy optimisation (Schulman et al., 2017) over the legal actions."""

from copy import deepcopy
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from arenalab._errors import InputError
from arenalab.learning.actors import Actors
from arenalab.learning.annealing import Annealing
from arenalab.learning.network import IndexedBatch
from arenalab.learning.networks import build_network
from arenalab.learning.settings import OnlineSettings
from arenalab.learning.shrinkage import shrink_features
from arenalab.learning.training import Curve
from arenalab.learning.transitions import Transitions
from arenalab.learning.warm_start import WarmStart
from arenalab.sims.policies import random_policy
from arenalab.sims.seeds import uniform
from arenalab.sims.simulator import Observations, Policy
from arenalab.sims.spec import Vocabulary

_CLIP = 0.2
_REWARD_UNIT = 10  # the value head counts in these, so that it is about as large as the logits
_CALIBRATION_STEPS = 30
_SAMPLE_SALT = 1 << 20
_TEACHER_WEIGHT = 3


class _Moves(NamedTuple):
    """One action in every slot. The slots are separate games, so these make one minibatch."""

    seen: IndexedBatch
    choices: Tensor
    log_chances: Tensor
    values: Tensor
    rewards: Tensor
    goes_on: Tensor
    counted: Tensor
    """The slot was running, and the engine did not fail."""
    taught: Tensor | None
    """The teacher's choices, if there is a teacher."""


class PPO(nn.Module):
    """The network's advantages are the policy's logits, and its value head is the critic.

    A timeout ends the return, as it loses the episode: a policy that can evade for ever would
    otherwise learn to.

    Another learner's scores, taken as logits, sample nearly at random, and its value head is no
    critic. So such a start is also a teacher, whose choices are copied with a fading weight.
    A `script` teaches in the same way. Both are asked in the positions that the learner reaches,
    as in DAgger (Ross et al., 2011), so it also learns to recover from its own mistakes.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        settings: OnlineSettings,
        device: str,
        start: WarmStart | None,
        stored: Transitions | None,
        script: Policy | None = None,
    ) -> None:
        super().__init__()
        if not settings.dueling or settings.centre_advantages:
            raise InputError(
                "ppo needs a network with dueling = true and centre_advantages = false, whose "
                "value head is the critic. That holds for a model to start from, too."
            )
        self.network = build_network(vocabulary, settings).to(device)
        for head in self.network.action_heads():
            head.detach().mul_(0.1)  # nearly uniform at first
        if start:
            start.copy_into(self.network)
        foreign = start and start.algorithm != "ppo"
        self._teacher = deepcopy(self.network).requires_grad_(False) if foreign else None
        self._script = script
        self._teacher_weight = settings.imitation if script else _TEACHER_WEIGHT
        self.annealing = Annealing(self.network, settings)
        self.optimizer = torch.optim.Adam(
            self.network.parameters(),
            lr=settings.learning_rate,
            betas=(0.9, 0.99),
            eps=settings.adam_epsilon,
            fused=True,
        )
        self.updates = 0
        self._settings, self._device, self._start, self._stored = settings, device, start, stored

    def play_and_learn(self, actors: Actors, rng: np.random.Generator, curve: Curve) -> None:
        """Play `horizon` actions in every slot, and go over them `epochs` times."""
        settings = self._settings
        if not (actors.steps or self._start):
            self._calibrate(actors)
        played = [self._play(actors) for _ in range(settings.horizon)]
        advantages = self._advantages(played, actors)
        spread = advantages.std(correction=0) + 1e-6
        done = min(actors.steps / settings.steps, 1)
        for _ in range(settings.epochs):
            for t in rng.permutation(len(played)).tolist():
                loss, entropy = self._loss(played[t], advantages[t], spread, done)
                if self._stored and settings.imitation:
                    loss = loss + settings.imitation * (1 - done) * self._cloning(self._stored, rng)
                self.optimizer.zero_grad()
                torch.autograd.backward(loss)
                self.optimizer.step()
                self.updates += 1
                shrink_features(self.network, self.optimizer, settings, self.updates)
                self.annealing.after_update(self.network, self.optimizer, self.updates, done)
                curve.record({"loss": loss.item(), "entropy": entropy.item()})

    def _calibrate(self, actors: Actors) -> None:
        sample = []
        for _ in range(_CALIBRATION_STEPS):
            sample.append(seen := actors.rollout.observations)
            actors.step(random_policy(seen))
        self.network.calibrate(
            np.concatenate([seen.features for seen in sample]),
            np.concatenate([seen.values for seen in sample]),
        )

    @torch.no_grad()
    def _play(self, actors: Actors) -> _Moves:
        before = actors.rollout.observations
        seen = self.network.read(before.features, before.values, before.legal)
        logits, values = self.network.logits_and_values(seen)
        log_chances = logits.log_softmax(dim=1)
        totals = log_chances.exp().cpu().numpy().cumsum(axis=1)
        drawn = uniform(before.dice, _SAMPLE_SALT) * totals[:, -1]
        places = (totals < drawn[:, None]).sum(axis=1)
        taught = self._taught(before, seen)
        step = actors.step(before.legal[np.arange(len(places)), places].astype(np.int64))
        choices = self._tensor(places[:, None])
        return _Moves(
            seen,
            choices,
            log_chances.gather(1, choices)[:, 0],
            values,
            rewards=self._tensor(step.rewards / _REWARD_UNIT),
            goes_on=self._tensor(step.observations.running),
            counted=self._tensor(before.running & ~step.failed),
            taught=taught,
        )

    def _taught(self, observations: Observations, seen: IndexedBatch) -> Tensor | None:
        if self._script:
            is_chosen = observations.legal == self._script(observations)[:, None]
            return self._tensor(is_chosen.argmax(axis=1))
        return self._teacher(seen).argmax(dim=1) if self._teacher else None

    @torch.no_grad()
    def _advantages(self, played: list[_Moves], actors: Actors) -> Tensor:
        """Generalised advantage estimates, a row for each of `played`."""
        now, settings = actors.rollout.observations, self._settings
        seen = self.network.read(now.features, now.values, now.legal)
        _, later = self.network.logits_and_values(seen)
        rows = []
        for moves in reversed(played):
            target = moves.rewards + settings.discount * moves.goes_on * later
            rows.append((target - moves.values) * moves.counted)
            later = moves.values + settings.gae_lambda * rows[-1]
        return torch.stack(rows[::-1])

    def _loss(
        self, moves: _Moves, advantages: Tensor, spread: Tensor, done: float
    ) -> tuple[Tensor, Tensor]:
        """The clipped objective with the critic's error, and the policy's entropy."""
        settings = self._settings
        logits, values = self.network.logits_and_values(moves.seen)
        log_chances = logits.log_softmax(dim=1)
        entropy = -(log_chances.exp() * log_chances).sum(dim=1)
        ratios = (log_chances.gather(1, moves.choices)[:, 0] - moves.log_chances).exp()
        scaled = (advantages - advantages.mean()) / spread
        gain = torch.min(ratios * scaled, ratios.clamp(1 - _CLIP, 1 + _CLIP) * scaled)
        error = (values - moves.values - advantages) ** 2 / spread
        losses = error - gain - settings.entropy * entropy
        if moves.taught is not None:
            copying = functional.nll_loss(log_chances, moves.taught, reduction="none")
            losses = losses + self._teacher_weight * (1 - done) * copying
        return (losses * moves.counted).mean(), entropy.detach().mean()

    def _cloning(self, stored: Transitions, rng: np.random.Generator) -> Tensor:
        batch = stored.sample(rng, self._settings.batch_size, 1, 1)
        logits, _ = self.network.logits_and_values(self.network.read(*batch.observations))
        return functional.cross_entropy(logits, self._tensor(batch.choices))

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)

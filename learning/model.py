"""A trained model: its file, and the policy that it plays."""

import copy
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from arenalab._errors import InputError
from arenalab.learning.network import ILLEGAL_Q, QNetwork
from arenalab.learning.runtime import torch_threads
from arenalab.learning.settings import NetworkSettings
from arenalab.learning.tensor_file import TensorFormat
from arenalab.sims.simulator import Integers, Observations, Policy
from arenalab.sims.spec import Spec, Term, Vocabulary

MODEL_FORMAT = TensorFormat("model", version=1)
BCQ_KEY = "action_flexibility"
"""With this in its config, a model's last network is a cloned policy, and it plays only actions
whose probability there is above this share of the highest."""


class DivergedError(InputError):
    """A number that a training made is NaN or infinite."""


class Model:
    """Q-networks whose mean is played greedily, with all that is needed to use and trace them."""

    def __init__(
        self,
        spec: Spec,
        networks: Sequence[QNetwork],
        config: Mapping[str, Any],
        lineage: Mapping[str, Any] | None = None,
    ) -> None:
        self.spec = spec
        """The scenario that it was trained on, with the vocabulary."""
        self.networks = nn.ModuleList(map(copy.deepcopy, networks)).cpu().requires_grad_(False)
        self.config = dict(config)
        """The learner's settings and seed."""
        self.lineage = dict(lineage or {})
        """What it learned from, as given to `save`."""
        self._shape = networks[0].settings
        # Rounding in float32 varies with the batch, and could tip a near tie between actions.
        self._precise = [copy.deepcopy(net).cpu().double() for net in networks]

    def action_values(
        self,
        features: NDArray[np.integer],
        values: NDArray[np.floating],
        legal: NDArray[np.integer],
    ) -> NDArray[np.float32]:
        """A score for each entry of a batch's `legal`, and -inf for its padding."""
        seen = self._precise[0].read(features, values, legal)
        with torch.inference_mode(), torch_threads(1):
            each = torch.stack([network(seen) for network in self._precise])
            if not each.float().isfinite().all():
                sound = all(weights.isfinite().all() for weights in self.networks.parameters())
                raise DivergedError(
                    f"Training diverged: the model's {'scores' if sound else 'weights'} are not "
                    "finite. Lower learning_rate."
                )
            scores = each.mean(dim=0)
            if BCQ_KEY in self.config:
                shares = (each[-1] - each[-1].amax(dim=1, keepdim=True)).exp()
                scores = each[:-1].mean(dim=0).where(shares > self.config[BCQ_KEY], ILLEGAL_Q)
        return np.where(legal >= 0, scores.numpy(), -np.inf).astype(np.float32)

    def policy(self, spec: Spec) -> Policy:
        """The greedy player, for any scenario with the vocabulary that it was trained on."""
        if spec.vocabulary.id != self.spec.vocabulary.id:
            raise InputError(
                f"This model does not fit {_describe(spec)}: it was trained on "
                f"{_describe(self.spec)}. Use a model of this scenario, or train a new one."
            )

        def act(observations: Observations) -> Integers:
            actions = np.full(len(observations.legal), -1, np.int64)
            slots = np.flatnonzero(observations.running)
            if len(slots):
                seen = observations.features, observations.values, observations.legal
                scores = self.action_values(seen[0][slots], seen[1][slots], seen[2][slots])
                actions[slots] = observations.legal[slots, scores.argmax(axis=1)]
            return actions

        return act

    def save(self, path: str | PathLike[str], lineage: Mapping[str, Any] | None = None) -> None:
        """Write the model's one file. `lineage` is stored as JSON."""
        if lineage is not None:
            self.lineage = dict(lineage)
        vocabulary = self.spec.vocabulary
        header = {
            "config": self.config,
            "lineage": self.lineage,
            "network": self._shape.model_dump(),
            "networks": len(self.networks),
            "spec": {name: fact for name, fact in vars(self.spec).items() if name != "vocabulary"},
            "features": [[term.name, *term.parts] for term in vocabulary.features],
            "actions": [[term.name, *term.parts] for term in vocabulary.actions],
        }
        MODEL_FORMAT.write(Path(path), header, self.networks.state_dict())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a model's file. No code in it is run."""
        header, tensors = MODEL_FORMAT.read(Path(path))
        features, actions = (
            tuple(Term(name, tuple(parts)) for name, *parts in header[terms])
            for terms in ("features", "actions")
        )
        spec = Spec(vocabulary=Vocabulary(features, actions), **header["spec"])
        shape = NetworkSettings.parse(header["network"], str(path))
        with torch.random.fork_rng(devices=[]):
            networks = [QNetwork(spec.vocabulary, shape) for _ in range(header["networks"])]
        nn.ModuleList(networks).load_state_dict(tensors)
        return cls(spec, networks, header["config"], header["lineage"])


def _describe(spec: Spec) -> str:
    vocabulary = spec.vocabulary
    return (
        f"{spec.game} {spec.scenario} (vocabulary {vocabulary.id}, "
        f"{len(vocabulary.features)} features, {len(vocabulary.actions)} actions)"
    )

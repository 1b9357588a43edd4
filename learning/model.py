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
from arenalab._outputs import output_file
from arenalab.learning.frozen import combined_scores
from arenalab.learning.model_file import BCQ_KEY as BCQ_KEY
from arenalab.learning.model_file import MODEL_FORMAT, spec_header, stored_kind, stored_spec
from arenalab.learning.network import QNetwork
from arenalab.learning.networks import NETWORKS
from arenalab.learning.runtime import torch_threads
from arenalab.learning.settings import NetworkSettings
from arenalab.sims.simulator import Integers, Observations, Policy
from arenalab.sims.spec import Spec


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
        self._kind, self._shape = networks[0].kind, networks[0].settings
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
        return combined_scores(each.numpy(), self.config.get(BCQ_KEY), legal)

    def check_fit(self, spec: Spec) -> None:
        """Refuse a scenario with another vocabulary than the one that it was trained on."""
        if spec.vocabulary.id != self.spec.vocabulary.id:
            raise InputError(
                f"This model does not fit {_describe(spec)}: it was trained on "
                f"{_describe(self.spec)}. Use a model of this scenario, or train a new one."
            )

    def policy(self, spec: Spec) -> Policy:
        """The greedy player, for any scenario that it fits."""
        self.check_fit(spec)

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
        header = {
            "config": self.config,
            "lineage": self.lineage,
            "network_kind": self._kind,
            "network": dict(self._shape),
            "networks": len(self.networks),
            **spec_header(self.spec),
        }
        MODEL_FORMAT.write(output_file(path, "model"), header, self.networks.state_dict())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a model's file. No code in it is run."""
        header, tensors = MODEL_FORMAT.read(Path(path))
        spec, kind = stored_spec(header), NETWORKS[stored_kind(header)]
        shape = NetworkSettings.parse(header["network"], str(path))
        with torch.random.fork_rng(devices=[]):
            networks = [kind(spec.vocabulary, shape) for _ in range(header["networks"])]
        nn.ModuleList(networks).load_state_dict(tensors)
        return cls(spec, networks, header["config"], header["lineage"])


def _describe(spec: Spec) -> str:
    vocabulary = spec.vocabulary
    return (
        f"{spec.game} {spec.scenario} (vocabulary {vocabulary.id}, "
        f"{len(vocabulary.features)} features, {len(vocabulary.actions)} actions)"
    )

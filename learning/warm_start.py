"""What a training takes from the model that it starts from."""

import hashlib
from typing import TypeVar

from torch import nn

from arenalab.learning.adaptation import adapt_model
from arenalab.learning.model import Model
from arenalab.learning.network import QNetwork
from arenalab.learning.settings import LearnerSettings
from arenalab.sims.spec import Spec

_Settings = TypeVar("_Settings", bound=LearnerSettings)

GUIDED_KEY = "guided"
"""With this in its config, a model's networks are a policy and Q / `imitation`: see `DoubleDQN`."""

# The gaps between CQL's scores come from its penalty, which is an imitation's loss.
_POLICY_LEARNERS = {"bc", "arenalab_masked_bc", "cql", "iql", "sac", "ppo"}


class WarmStart:
    """A model's first network, in the vocabulary of the scenario to be learned."""

    def __init__(self, model: Model, spec: Spec) -> None:
        network, *others = adapt_model(model, spec).model.networks
        assert isinstance(network, QNetwork)
        self.network = network
        self.algorithm = str(model.config.get("algorithm", model.config.get("learner")))
        self.has_values = self.algorithm not in _POLICY_LEARNERS and GUIDED_KEY not in model.config
        """Whether its scores are returns. Otherwise they are a policy's logits."""
        self.values: QNetwork | None = None
        """The Q-network that was learned beside that policy, if the model has one."""
        if GUIDED_KEY in model.config:
            assert isinstance(others[0], QNetwork)
            self.values = others[0].scaled(model.config["imitation"])

    def shaped(self, settings: _Settings) -> _Settings:
        """These settings with the model's architecture."""
        return settings.model_copy(update=dict(self.network.settings))

    def copy_into(self, modules: nn.Module) -> None:
        """Give every Q-network among these modules the model's weights and feature scales."""
        for module in modules.modules():
            if isinstance(module, QNetwork):
                module.load_state_dict(self.network.state_dict())

    def checksum(self) -> str:
        """For a checkpoint's identity."""
        digest = hashlib.sha256(self.algorithm.encode())
        for network in filter(None, (self.network, self.values)):
            for weights in network.state_dict().values():
                digest.update(weights.numpy().tobytes())
        return digest.hexdigest()

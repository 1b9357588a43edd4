"""A model that is a torch module of the user's."""

import copy
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from torch import nn

from arenalab._errors import InputError
from arenalab._outputs import output_file
from arenalab.learning.model import Model
from arenalab.learning.model_file import MODEL_FORMAT, MODULE, module_code, spec_header, stored_spec
from arenalab.learning.module_file import ModuleReader, ModuleWriter, Trusted
from arenalab.learning.module_play import ModulePlayer
from arenalab.sims.simulator import Policy
from arenalab.sims.spec import Spec
from arenalab.sims.user_failures import UserCodeError


class ModuleModel(Model):
    """It holds what its file would give back, so it plays the same before and after it is saved."""

    def __init__(
        self,
        trained: Spec,
        stored: Mapping[str, Any],
        tensors: Mapping[str, Any],
        trusted: Trusted,
    ) -> None:
        self.spec = self._trained = trained
        self.config, self.lineage = dict(stored["config"]), dict(stored["lineage"])
        self._stored, self._tensors = {key: stored[key] for key in ("module", "code")}, tensors
        self.module: nn.Module = ModuleReader(trained, tensors, trusted).decode(stored["module"])
        self.module.eval()
        self.reset()

    @classmethod
    def of(
        cls, module: nn.Module, spec: Spec, lineage: Mapping[str, Any], trusted: Trusted | None
    ) -> Self:
        """A copy of the module as it is now. Without `trusted`, its own classes are used."""
        writer = ModuleWriter(spec)
        try:
            encoded = writer.encode(module, type(module).__name__)
            stored = {"module": encoded, "code": sorted(writer.code), "lineage": lineage}
            tensors = {name: tensor.cpu().clone() for name, tensor in writer.tensors.items()}
            trusted = trusted or Trusted(writer.code, {type(part) for part in module.modules()})
            return cls(spec, stored | {"config": {"learner": "torch"}}, tensors, trusted)
        except InputError as error:
            raise UserCodeError(f"made a module that cannot become a model: {error}") from None

    def reset(self) -> None:
        """Start new episodes, for those who call `action_values`."""
        self._player, self._calls = ModulePlayer(self.module, self._trained, self.spec), 0
        self._last_actions: NDArray[Any] = np.zeros(0)

    def action_values(
        self,
        features: NDArray[np.integer],
        values: NDArray[np.floating],
        legal: NDArray[np.integer],
        **told: Any,
    ) -> NDArray[np.float32]:
        """As a `Model`'s. Each row is a game, which goes on until `reset`, unless `told` else."""
        count = len(legal)
        goes_on = len(self._last_actions) == count
        facts = {
            "games": np.arange(count),
            "new": np.full(count, not goes_on),
            "last_action": self._last_actions if goes_on else np.full(count, -1),
            "last_reward": np.zeros(count, np.float32),
        }
        for name, given in told.items():
            facts[name] = np.broadcast_to(given, count).astype(facts[name].dtype)
        for name, at_first in (("last_action", -1), ("last_reward", np.float32(0))):
            facts[name] = np.where(facts["new"], at_first, facts[name])
        if "last_reward" in self._player.asked and "last_reward" not in told and goes_on:
            raise InputError("This model reads rewards: call policy(observation, last_reward=r).")
        self._calls += 1
        scores = self._player.scores((features, values, legal), facts, self._calls)
        self._last_actions = legal[np.arange(count), scores.argmax(axis=1)].astype(np.int64)
        return scores

    def policy(self, spec: Spec) -> Policy:
        """The greedy player, with a memory of its own."""
        self.check_fit(spec)
        return ModulePlayer(self.module, self._trained, spec)

    def adapted(self, spec: Spec) -> Self:
        """For another scenario, whose terms it is shown by their names."""
        model = copy.copy(self)
        model.spec = spec
        model.reset()
        return model

    def save(self, path: str | PathLike[str], lineage: Mapping[str, Any] | None = None) -> None:
        """Write the model's one file, for the scenario that it was trained on."""
        if lineage is not None:
            self.lineage = dict(lineage)
        header = {"config": self.config, "lineage": self.lineage, "network_kind": MODULE}
        header |= self._stored | spec_header(self._trained)
        MODEL_FORMAT.write(output_file(path, "model"), header, self._tensors)


def load_model(path: Path, trusted: Trusted) -> Model:
    """A model's file of either kind. Nothing is imported but what `trusted` names."""
    if (needed := module_code(path)) is None:
        return Model.load(path)
    if needed and not (trusted.modules or trusted.classes):
        raise UserCodeError(
            f"is a module from {', '.join(needed)}, and code is imported only if you name it. If "
            f'you trust it, give code="{needed[0]}" to load_policy, or keep its learner listed'
        )
    header, tensors = MODEL_FORMAT.read(path)
    try:
        return ModuleModel(stored_spec(header), header, tensors, trusted)
    except (KeyError, TypeError, ValueError, AttributeError, IndexError, RuntimeError) as error:
        raise UserCodeError(f"cannot be rebuilt: {error}") from None

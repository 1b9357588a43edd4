"""The state of an unfinished training. Resuming from it gives an identical model."""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from arenalab._errors import InputError
from arenalab.learning.tensor_file import TensorFormat
from arenalab.learning.training import Curve, CurvePoint

CHECKPOINT_FORMAT = TensorFormat("checkpoint", version=1)
CHECKPOINTS = 10
"""How many a training writes. It divides `CURVE_POINTS`, so none falls inside a point."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checkpoint:
    """Saves and restores the parts of one training. Without a `path` it does nothing."""

    path: Path | None
    identity: Mapping[str, Any]
    """All that decides the result. A file that was written for anything else is not used."""
    modules: nn.Module
    optimizer: torch.optim.Optimizer
    rng: np.random.Generator
    curve: Curve

    def save(self, **extras: Tensor) -> None:
        """Write the parts, and whatever else the training needs."""
        if self.path is None:
            return
        tensors = {f"extra/{name}": extra for name, extra in extras.items()}
        tensors |= {f"module/{name}": value for name, value in self.modules.state_dict().items()}
        for index, moments in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": value for name, value in moments.items()}
        header = {
            "identity": self._fingerprint(),
            "learning_rates": [group["lr"] for group in self.optimizer.param_groups],
            "rng": self.rng.bit_generator.state,
            "curve": self.curve.points,
        }
        CHECKPOINT_FORMAT.write(self.path, header, tensors)

    def restore(self) -> dict[str, Tensor]:
        """Load the saved state and return the extras, or nothing if no checkpoint matches."""
        if self.path is None or not self.path.exists():
            return {}
        try:
            header, tensors = CHECKPOINT_FORMAT.read(self.path)
        except InputError as error:
            _log.warning("%s Training starts afresh.", error)
            return {}
        if header["identity"] != self._fingerprint():
            _log.warning(
                "%s: written for other settings or data. Training starts afresh.", self.path
            )
            return {}
        self.modules.load_state_dict(_under("module/", tensors))
        state = self.optimizer.state_dict()
        for group, rate in zip(state["param_groups"], header["learning_rates"], strict=True):
            group["lr"] = rate
            for index in group["params"]:
                if moments := _under(f"optimizer/{index}/", tensors):
                    state["state"][index] = moments
        self.optimizer.load_state_dict(state)
        self.rng.bit_generator.state = header["rng"]
        self.curve.points = [CurvePoint(*point) for point in header["curve"]]
        return _under("extra/", tensors)

    def discard(self) -> None:
        """Remove the file, once the training has ended."""
        if self.path is not None:
            self.path.unlink(missing_ok=True)

    def _fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self.identity, sort_keys=True).encode()).hexdigest()


def _under(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name[len(prefix) :]: tensors[name] for name in tensors if name.startswith(prefix)}

"""Models by id: those that a home has published, and those that come with the package."""

import shutil
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from arenalab.warehouse.ledger.integrity import digest
from arenalab.warehouse.reading.models import model_file, verified_model
from arenalab.warehouse.store import Stage, Warehouse
from arenalab.warehouse.writing.staging import model_name

PACKAGED = "packaged"
VALUE_NETWORK = "value_network"
"""Its `scenario` in `models` and `champions`, which keeps its title apart from the policies'."""


@cache
def packaged_models() -> dict[str, tuple[str, Path]]:
    """By scenario, the id and the file of the champion that comes with the package."""
    from arenalab.sims.battlegrounds.engine.value.network import WEIGHTS

    return {VALUE_NETWORK: (digest(WEIGHTS), WEIGHTS)}


def use_model(store: Warehouse, stage: Stage, model_id: str) -> Path:
    """The intact file of a model, which will be kept for as long as the staged batch is.

    A packaged model is copied into the batch, so that its id outlasts an upgrade of the package.
    """
    stage.uses.add(model_file(model_id))
    if not (packaged := dict(packaged_models().values()).get(model_id)):
        return verified_model(store, model_id)
    stage.part().add_model(Path(shutil.copyfile(packaged, stage.folder / PACKAGED)))
    return stage.folder / model_name(model_id)


def weights_not_finite(file: Path) -> list[str]:
    """The names of a model's tensors that hold NaN or infinity."""
    tensors = safetensors.numpy.load_file(file)
    return sorted(name for name, tensor in tensors.items() if not np.isfinite(tensor).all())

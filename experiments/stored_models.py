"""Models by id: those that a home has published, and those that come with the package."""

import shutil
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy

from arenalab.learning.model_file import CONSTANT
from arenalab.learning.packaged import PACKAGED as PACKAGED
from arenalab.learning.packaged import packaged_file, packaged_files
from arenalab.warehouse.ledger.integrity import digest
from arenalab.warehouse.reading.models import model_file, verified_model
from arenalab.warehouse.store import Stage, Warehouse
from arenalab.warehouse.writing.staging import model_name

VALUE_NETWORK = "value_network"
"""Its `scenario` in `models` and `champions`, which keeps its title apart from the policies'."""


@cache
def packaged_models() -> dict[str, tuple[str, Path]]:
    """By scenario, the id and the file of the champion that comes with the package."""
    from arenalab.sims.battlegrounds.engine.value.network import WEIGHTS

    files = {VALUE_NETWORK: WEIGHTS, **packaged_files()}
    return {scenario: (digest(file), file) for scenario, file in files.items()}


def packaged_policy(scenario: str) -> str:
    """The id of the packaged champion of a built-in NetHack scenario."""
    return digest(packaged_file(scenario))


def is_available(store: Warehouse, model_id: str) -> bool:
    """Whether the package or the home has this model."""
    is_packaged = model_id in dict(packaged_models().values())
    return is_packaged or (store.home / model_file(model_id)).exists()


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
    learned = (name for name in tensors if not name.startswith(CONSTANT))
    return sorted(name for name in learned if not np.isfinite(tensors[name]).all())

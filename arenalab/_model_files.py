"""Finding the model that a user names, and loading it with the code that they name."""

import os
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from arenalab._errors import InputError
from arenalab.sims.user_failures import UserCodeError

if TYPE_CHECKING:
    from arenalab.learning.model import Model

Code = str | type


def model_file(model: str | os.PathLike[str], home: str | os.PathLike[str] | None) -> Path:
    """The file of a `model_id` in the warehouse at `home`. Anything else is a path."""
    if not (isinstance(model, str) and re.fullmatch(r"[0-9a-f]{16}", model)):
        return Path(model).expanduser()

    from arenalab.warehouse.reading.models import verified_model
    from arenalab.warehouse.store import Warehouse

    return verified_model(Warehouse(home), model)


def load_named(file: Path, code: Code | Sequence[Code]) -> "Model":
    """A model that may be built of this code. A module is also sought in the working directory."""
    from arenalab.experiments.user_code import import_with_sources
    from arenalab.learning.module_file import Trusted
    from arenalab.learning.module_model import load_model

    named = list(code) if isinstance(code, list | tuple) else [code]
    if not all(isinstance(one, str | type) for one in named):
        raise InputError(f"code takes the names of modules, or classes, not {code!r}.")
    classes = [one for one in named if isinstance(one, type)]
    modules = [one.__module__ for one in classes if one.__module__ in sys.modules]
    hashes = []
    for name in (one.partition(":")[0] for one in named if isinstance(one, str)):
        sources, digest = import_with_sources(name, [Path.cwd()])
        modules += [name, *sources]
        hashes.append(digest)
    try:
        model = load_model(file, Trusted(modules, classes))
    except UserCodeError as error:
        raise InputError(f"The model {file} {error}.") from None
    if (
        hashes
        and hasattr(model, "module")
        and model.lineage.get("user_code") not in (None, *hashes)
    ):
        warnings.warn(
            "This model was trained with other code, and may play otherwise.", stacklevel=3
        )
    return model

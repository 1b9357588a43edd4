"""Where the model lies that a user names."""

import os
import re
from pathlib import Path


def model_file(model: str | os.PathLike[str], home: str | os.PathLike[str] | None) -> Path:
    """The file of a `model_id` in the warehouse at `home`. Anything else is a path."""
    if not (isinstance(model, str) and re.fullmatch(r"[0-9a-f]{16}", model)):
        return Path(model).expanduser()

    from arenalab.warehouse.reading.models import verified_model
    from arenalab.warehouse.store import Warehouse

    return verified_model(Warehouse(home), model)

"""The public calls that read the warehouse."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arenalab._errors import InputError
from arenalab.experiments.named_data import NamedData
from arenalab.sims.episodes import Episodes
from arenalab.sims.spec import Spec
from arenalab.warehouse.reading.sampled import sampled_seeds
from arenalab.warehouse.reading.selection import EpisodeFilter, select
from arenalab.warehouse.store import Connection, Warehouse

if TYPE_CHECKING:
    from arenalab.learning.masked.buffer import MaskedDataset

Folder = str | os.PathLike[str]
_Logs = tuple[Spec, Iterable[Episodes], dict[str, Any]]


def connect(home: Folder | None = None) -> Connection:
    """A read-only DuckDB connection to what is published now. Connect again to see later runs."""
    return Warehouse(home).connect()


def load_dataset(
    scenario: Folder,
    *,
    n_steps: int = 1,
    discount: float = 0.99,
    seed: int = 0,
    home: Folder | None = None,
    **filters: Any,
) -> "MaskedDataset":
    """A scenario's published episodes, a standard set, or an export by its path or Minari id.

    Its `factories()` are the arguments that make a d3rlpy config respect the legal actions, and
    its `model(algorithm)` turns the trained algorithm into a model for `load_policy`. `filters`
    are the keys of a profile's `data` table. A transition spans `n_steps` actions, whose rewards
    are summed with `discount`, and `seed` decides the batches.
    """
    spec, chunks, lineage = _published_or_exported(scenario, filters, home)

    from arenalab.learning.dataset import build_dataset

    return build_dataset(
        spec, chunks, n_steps=n_steps, discount=discount, seed=seed, lineage=lineage
    )


def _published_or_exported(source: Folder, filters: dict[str, Any], home: Folder | None) -> _Logs:
    """A published scenario comes before a folder of the same name."""
    folder = Path(source).expanduser()
    if isinstance(source, str) and re.fullmatch(r"\w+", source):
        try:
            selection = select(Warehouse(home), source, EpisodeFilter.parse(filters, "filter"))
        except InputError:
            if filters or not folder.is_dir():
                raise
        else:
            sampled = {"sampled": sampled_seeds(selection.summaries())}
            return selection.spec, selection.chunks(), selection.lineage() | sampled
    if filters:
        raise InputError(f"An export is read whole. Give {', '.join(filters)} when you export.")
    data = NamedData.find(os.fspath(source), [Path.cwd()]).load()
    return data.spec, data.chunks(), dict(data.lineage)

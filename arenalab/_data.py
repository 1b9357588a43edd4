"""The public calls that read the warehouse."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from arenalab.sims.errors import InputError
from arenalab.warehouse.export import export_parquet
from arenalab.warehouse.selection import EpisodeFilter, Selection, select
from arenalab.warehouse.store import Connection, Warehouse

if TYPE_CHECKING:
    from arenalab.learning.masked.buffer import MaskedDataset

Folder = str | os.PathLike[str]


def connect(home: Folder | None = None) -> Connection:
    """A read-only DuckDB connection to what is published now. Connect again to see later runs."""
    return Warehouse(home).connect()


def load_dataset(
    scenario: str,
    *,
    n_steps: int = 1,
    discount: float = 0.99,
    seed: int = 0,
    home: Folder | None = None,
    **filters: Any,
) -> "MaskedDataset":
    """A scenario's published episodes as a d3rlpy data set.

    Its `factories()` are the arguments that make a d3rlpy config respect the legal actions, and
    its `model(algorithm)` turns the trained algorithm into a model for `load_policy`. `filters`
    are the keys of a profile's `data` table. A transition spans `n_steps` actions, whose rewards
    are summed with `discount`, and `seed` decides the batches.
    """
    selection = _select(scenario, filters, home)

    from arenalab.learning.dataset import build_dataset

    chunks = selection.chunks()
    return build_dataset(
        selection.spec,
        chunks,
        n_steps=n_steps,
        discount=discount,
        seed=seed,
        lineage=selection.lineage(),
    )


def export(
    destination: Folder,
    scenario: str,
    *,
    format: Literal["minari", "parquet"] = "minari",
    home: Folder | None = None,
    **filters: Any,
) -> int:
    """Write a scenario's published episodes into a new folder, and return how many they are."""
    if format not in ("minari", "parquet"):
        raise InputError(f'The formats are minari and parquet, not "{format}".')
    selection, folder = _select(scenario, filters, home), Path(destination).expanduser()
    if format == "parquet":
        return export_parquet(selection, folder)

    from arenalab._environments import environment_spec
    from arenalab.learning.export import export_minari

    environment = environment_spec(selection.scenario)
    return export_minari(selection.spec, selection.chunks(), folder, environment)


def _select(scenario: str, filters: dict[str, Any], home: Folder | None) -> Selection:
    return select(Warehouse(home), scenario, EpisodeFilter.parse(filters, "filter"))

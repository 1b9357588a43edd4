"""Finding published models."""

from dataclasses import dataclass
from pathlib import Path

from warehouse.manifest import Partition
from warehouse.queries import Parameters, fetch_rows
from warehouse.staging import Player
from warehouse.store import Warehouse


@dataclass(frozen=True)
class StoredModel:
    """A row of `models`."""

    player: Player
    path: Path


def models_of(store: Warehouse, partition: Partition, scenario: str) -> list[StoredModel]:
    """The models that one run trained for a scenario."""
    condition = "(day, profile, run_seed, scenario) = ($day, $profile, $run_seed, $scenario)"
    return _models(store, condition, dict(partition) | {"scenario": scenario})


def find_model(store: Warehouse, model_id: str) -> StoredModel | None:
    """The model with this id, if it is published."""
    return next(iter(_models(store, "model_id = ?", [model_id])), None)


def _models(store: Warehouse, condition: str, given: Parameters) -> list[StoredModel]:
    query = f"SELECT policy, variant, model_id, path FROM models WHERE {condition} ORDER BY ALL"
    with store.connect() as connection:
        return [
            StoredModel(
                Player(row["policy"], row["variant"], row["model_id"]), store.home / row["path"]
            )
            for row in fetch_rows(connection, query, given)
        ]

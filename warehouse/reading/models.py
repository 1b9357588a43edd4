"""Finding published models."""

from pathlib import Path

from arenalab._errors import InputError
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.integrity import verify
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.queries import fetch_rows
from arenalab.warehouse.writing.staging import Player, model_name


def models_of(store: Warehouse, partition: Partition, scenario: str) -> list[Player]:
    """The models that one run trained for a scenario."""
    query = """
        SELECT policy, variant, model_id FROM models
        WHERE (day, profile, run_seed, scenario) = ($day, $profile, $run_seed, $scenario)
        ORDER BY ALL"""
    with store.connect_to_run(partition, ["models"]) as connection:
        rows = fetch_rows(connection, query, dict(partition) | {"scenario": scenario})
    return [Player(**row) for row in rows]


def verified_model(store: Warehouse, model_id: str) -> Path:
    """The full path of a stored model whose file is intact."""
    if not (store.home / (file := model_file(model_id))).exists():
        raise InputError(f'There is no model "{model_id}". The table models lists their ids.')
    verify(store.home, {}, [file])
    return store.home / file


def model_file(model_id: str) -> str:
    """Where a published model is, from the home folder."""
    return f"{DATA_FOLDER}/{model_name(model_id)}"

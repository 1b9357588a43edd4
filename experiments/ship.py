"""Make a home's champion the one that comes with the package."""

import argparse
import sys
from pathlib import Path

import numpy as np

from arenalab._errors import InputError
from arenalab._files import replacing
from arenalab.experiments.stored_models import VALUE_NETWORK, packaged_models
from arenalab.learning.model_file import MODEL_FORMAT
from arenalab.learning.packaged import FOLDER
from arenalab.warehouse.ledger.integrity import digest
from arenalab.warehouse.reading.models import verified_model
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.queries import fetch_rows


def ship(store: Warehouse, profile: str, scenario: str, destination: Path) -> str:
    """Copy the profile's champion, whose file carries its lineage. Returns the copy's id.

    A policy's matrices are rounded to 16 bits, which halves its file. So its copy has a new id, and
    the lineage names the old one as `rounded_from`.
    """
    query = """
        SELECT model_id FROM champions WHERE profile = ? AND scenario = ?
        ORDER BY day DESC, run_seed DESC LIMIT 1"""
    with store.connect() as connection:
        if not (rows := fetch_rows(connection, query, [profile, scenario])):
            raise InputError(f"Profile {profile} has no champion of {scenario} in {store.home}.")
    source = verified_model(store, model_id := rows[0]["model_id"])
    if scenario == VALUE_NETWORK:
        with replacing(destination) as draft:
            draft.write_bytes(source.read_bytes())
    else:
        header, arrays = MODEL_FORMAT.read_arrays(source)
        header["lineage"].setdefault("rounded_from", model_id)
        rounded = {name: w.astype(np.float16) if w.ndim > 1 else w for name, w in arrays.items()}
        MODEL_FORMAT.write_arrays(destination, header, rounded)
    return digest(destination)


def main() -> None:
    """The command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=["weapons", "items", "dungeon", VALUE_NETWORK])
    parser.add_argument("--profile", default="climb", help="whose champion (default: climb)")
    parser.add_argument("--home", type=Path, help="default: as for `arenalab run`")
    given = parser.parse_args()
    file = FOLDER / f"{given.scenario}.safetensors"
    if given.scenario == VALUE_NETWORK:
        _, file = packaged_models()[VALUE_NETWORK]
    try:
        model_id = ship(Warehouse(given.home), given.profile, given.scenario, file)
    except InputError as error:
        sys.exit(str(error))
    print(f"{file} is now model {model_id}.")


if __name__ == "__main__":
    main()

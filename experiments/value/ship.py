"""Make a home's champion the packaged value network."""

import argparse
import sys
from pathlib import Path

from arenalab._errors import InputError
from arenalab._files import replacing
from arenalab.experiments.value.networks import latest_champion, network_file
from arenalab.sims.battlegrounds.engine.value.network import WEIGHTS
from arenalab.warehouse.store import Warehouse


def ship(store: Warehouse, profile: str, destination: Path = WEIGHTS) -> str:
    """Copy the profile's champion, whose file carries its lineage. Returns its `model_id`."""
    model_id = latest_champion(store, profile)
    with replacing(destination) as draft:
        draft.write_bytes(network_file(store, model_id))
    return model_id


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="climb", help="whose champion (default: climb)")
    parser.add_argument("--home", type=Path, help="default: as for `arenalab run`")
    given = parser.parse_args()
    try:
        print(f"{WEIGHTS} is now model {ship(Warehouse(given.home), given.profile)}.")
    except InputError as error:
        sys.exit(str(error))

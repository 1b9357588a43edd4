"""The reviews of the imported Battlegrounds games, which belong to no run."""

import dagster as dg

from arenalab.assets.checks import refusal
from arenalab.assets.failures import plain_failures
from arenalab.assets.metadata import column_schema
from arenalab.assets.recorded import describe, recorded_games
from arenalab.warehouse.store import Warehouse

NAME = "recorded_reviews"


@dg.asset(
    group_name="battlegrounds",
    kinds={"duckdb"},
    deps=[recorded_games],
    metadata=column_schema(NAME),
    required_resource_keys={"liveness"},
)
def recorded_reviews() -> dg.MaterializeResult[None]:
    """One row per turn of an imported game: the places lost, and the battle's luck."""
    from arenalab.experiments.reviewing import review_games  # the engine would slow every code load

    store = Warehouse()
    with plain_failures():
        for receipt in review_games(store):
            if receipt.quarantine:
                raise dg.Failure(refusal(receipt), allow_retries=False)
    version, metadata = describe(store, NAME)
    return dg.MaterializeResult(data_version=dg.DataVersion(version), metadata=metadata)

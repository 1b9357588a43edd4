"""The edges from one night to the next. A graph has no loops, so they enter as assets."""

from collections.abc import Callable, Collection
from functools import partial

import dagster as dg

from arenalab.assets.keys import asset_key
from arenalab.assets.partitions import runs
from arenalab.experiments import history
from arenalab.experiments.lab import Lab
from arenalab.experiments.partition_keys import partition_key
from arenalab.sims.seeds import named_seed
from arenalab.warehouse.ledger.batches import Batch, Partition
from arenalab.warehouse.ledger.database import Ledger


def earlier_nights(game: str) -> dg.AssetsDefinition:
    """The logs that a run's learners may read besides its own."""
    logs = [
        f"{game}_{name}" for name in ("behaviour_episodes", "online_models", "continued_models")
    ]
    return _inherited(
        game,
        "earlier_nights",
        "The episodes that this profile and seed logged on earlier days.",
        partial(history.earlier_nights, assets=logs),
    )


def previous_champion(game: str) -> dg.AssetsDefinition:
    """The title holders that a run meets."""
    return _inherited(
        game,
        "previous_champion",
        "The champions of this profile and seed before this day.",
        partial(history.previous_run, asset=f"{game}_champions"),
    )


def value_loop(logs: Collection[str]) -> tuple[dg.AssetsDefinition, dg.AssetsDefinition]:
    """The games and the champion that the Battlegrounds value network goes on from."""
    return _inherited(
        "battlegrounds",
        "earlier_self_play",
        "The value network's games of this profile and seed on earlier days.",
        partial(history.earlier_nights, assets=logs),
    ), _inherited(
        "battlegrounds",
        "reigning_network",
        "The champion value network of this profile and seed before this day.",
        partial(history.previous_run, asset="battlegrounds_value_champions"),
    )


def _inherited(
    game: str, name: str, description: str, find: Callable[[Ledger, Partition], list[Batch]]
) -> dg.AssetsDefinition:
    @dg.asset(
        key=asset_key(f"{game}_{name}"),
        description=description,
        group_name=game,
        partitions_def=runs,
        required_resource_keys={"run", "liveness"},
    )
    def look_back(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
        run: Lab = context.resources.run
        batches = find(run.store.ledger(), run.partition)
        keys = list(dict.fromkeys(partition_key(batch.partition) for batch in batches))
        return dg.MaterializeResult(
            data_version=dg.DataVersion(f"{named_seed(*(b.version for b in batches)):016x}"),
            metadata={"runs": len(keys), "newest": keys[-1] if keys else "none"},
        )

    return look_back

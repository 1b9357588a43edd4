"""The answers to the UI's GraphQL queries that we give in Dagster's place.

Dagster takes any name for a partition, offers every partition for both games, and never calls a
partitioned asset Unsynced in the graph.
"""

from collections.abc import Callable
from functools import lru_cache
from inspect import isawaitable
from typing import Any
from urllib.parse import urlsplit

from arenalab._errors import InputError
from arenalab.assets.keys import asset_key, asset_name, games_of
from arenalab.experiments.partition_keys import parse_key, partition_key, read_key
from arenalab.experiments.profiles.by_name import check_known
from arenalab.pipelines.dagster_internals import refusal
from arenalab.pipelines.partitions import add, of_other_games
from arenalab.pipelines.updating import find_stale
from arenalab.sims.games import GAMES
from arenalab.warehouse.home import find_home
from arenalab.warehouse.store import Warehouse

Resolver = Callable[..., Any]


def answer(dagsters: Resolver, root: Any, info: Any, **given: Any) -> Any:
    """The middleware, through which every field of every query passes."""
    ours = _FIELDS.get((info.parent_type.name, info.field_name))
    return ours(dagsters, root, info, **given) if ours else dagsters(root, info, **given)


def _add_partition(dagsters: Resolver, root: Any, info: Any, **given: Any) -> Any:
    """Refuse a mistyped name in the dialog. A good one is for the game whose page it is on."""
    try:
        partition = parse_key(key := given["partitionKey"])
        check_known(find_home(), partition.profile)
    except InputError as error:
        return refusal(str(error))
    instance, games = info.context.instance, _games_of_page(info)
    if key in of_other_games(instance, *games):  # or Dagster would call it a duplicate
        instance.delete_dynamic_partition(given["partitionsDefName"], key)
    is_new = not instance.has_dynamic_partition(given["partitionsDefName"], key)
    result = dagsters(root, info, **given)
    if is_new:
        add(instance, [partition], games or GAMES)
    return result


def _partition_keys(dagsters: Resolver, root: Any, info: Any) -> list[str]:
    """In order of day. A page leaves out those that were not asked for in each of its games."""
    hidden = of_other_games(info.context.instance, *_games_of_page(info))
    keys = (key for key in dagsters(root, info) if key not in hidden)
    return sorted(keys, key=lambda key: (getattr(read_key(key), "key", ()), key))


async def _partition_stats(dagsters: Resolver, node: Any, info: Any) -> Any:
    """A game's assets do not count the other game's partitions as missing."""
    stats = await result if isawaitable(result := dagsters(node, info)) else result
    for game in games_of([node.assetKey]) if stats else ():
        counted = stats.numMaterialized + stats.numMaterializing + stats.numFailed
        hidden = len(of_other_games(info.context.instance, game))
        stats.numPartitions = max(counted, stats.numPartitions - hidden)
    return stats


def _stale_status(dagsters: Resolver, node: Any, info: Any, **given: Any) -> Any:
    is_stale = not given.get("partition") and asset_name(node.assetKey) in _stale(info.context)
    return "STALE" if is_stale else dagsters(node, info, **given)


def _stale_causes(dagsters: Resolver, node: Any, info: Any, **given: Any) -> Any:
    keys = {} if given.get("partition") else _stale(info.context).get(asset_name(node.assetKey), {})
    cause = {"key": node.assetKey, "category": "DATA"}
    reason = "is stale in {}. The job update_stale brings it up to date."
    causes = [cause | {"partition_key": key, "reason": reason.format(key)} for key in keys]
    return causes or dagsters(node, info, **given)


@lru_cache(maxsize=4)
def _stale(_request: object) -> dict[str, dict[str, None]]:
    """By asset, its stale partitions in order, read once a request. A report has all its game's."""
    found: dict[str, dict[str, None]] = {}
    for batch in find_stale(Warehouse().ledger()):
        reports = (f"{game}_report" for game in games_of([asset_key(batch.asset)]))
        for name in (batch.asset, *reports):
            found.setdefault(name, {})[partition_key(batch.partition)] = None
    return found


def _games_of_page(info: Any) -> list[str]:
    """The games whose job, group or asset the browser shows. The query itself does not say."""
    page = urlsplit(info.context.source.headers.get("referer", "")).path.split("/")
    return list(GAMES) if "everything" in page else [game for game in GAMES if game in page]


_FIELDS: dict[tuple[str, str], Resolver] = {
    ("Mutation", "addDynamicPartition"): _add_partition,
    ("DimensionPartitionKeys", "partitionKeys"): _partition_keys,
    ("AssetNode", "partitionStats"): _partition_stats,
    ("AssetNode", "staleStatus"): _stale_status,
    ("AssetNode", "staleCauses"): _stale_causes,
}

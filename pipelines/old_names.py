"""The partitions of homes from before 0.2.0, which were named as in `2026-03-01 quick seed 0`."""

import re
from contextlib import suppress

import dagster as dg

from arenalab.assets.partitions import runs
from arenalab.experiments.partition_keys import partition_key, read_key
from arenalab.experiments.profiles.by_name import check_known
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse


def new_names(instance: dg.DagsterInstance, store: Warehouse) -> dict[str, str | None]:
    """What to call each partition that has no name of today's form. A mistyped one gets none."""
    keys = instance.get_dynamic_partitions(str(runs.name))
    return {key: _new_name(key, store) for key in keys if read_key(key) is None}


def _new_name(key: str, store: Warehouse) -> str | None:
    if match := re.fullmatch(r"(\d{4}-\d\d-\d\d) ([^/]+) seed (0|[1-9]\d*)", key):
        with suppress(ValueError):
            fields = {"day": match[1], "profile": match[2], "run_seed": match[3]}
            if not store.ledger().rows("SELECT 1 FROM batches WHERE profile = ? LIMIT 1", match[2]):
                check_known(store.home, match[2])
            return partition_key(Partition.model_validate(fields))
    return None

"""The tags by which Dagster decides that a partition is Unsynced, set to the warehouse's verdict.

Left to itself, Dagster flags only the direct children of a change, and knows one code version for
all of an asset's partitions, though each profile has code of its own.
"""

from collections.abc import Iterable

import dagster as dg

from arenalab.assets.keys import asset_name
from arenalab.warehouse.ledger.batches import Batch
from arenalab.warehouse.ledger.database import Ledger

CURRENT_CODE = "current"
"""The code version of an asset, and of a batch until the user's code that made it is edited.

A batch's metadata has the hashes of that code, and the package's version, which outdates nothing.
"""
NO_ROWS = "none"
DATA_VERSION = "dagster/data_version"
_CODE_VERSION = "dagster/code_version"
_INPUT = "dagster/input_"

# Dagster compares a parent's newest event with the one that a pointer names. With no pointer it
# finds no change, and with one from before all events it always finds one.
_UNCHANGED, _CHANGED = "NULL", "-1"


def provenance(ledger: Ledger, batch: Batch, parents: Iterable[dg.AssetKey]) -> dict[str, str]:
    """The tags of the batch's materialisation."""
    tags, blamed = {DATA_VERSION: batch.version}, False
    for key in parents:
        name, path = asset_name(key), key.to_user_string()
        source = ledger.input(name, batch.partition)
        now = source.version if source else ""
        read = batch.inputs.get(name, now)
        changed = name in batch.inputs and (read != now or (source and ledger.is_stale(source)))
        blamed |= bool(changed)
        if source or not changed:  # a withdrawn parent has no event, and is flagged by its absence
            tags[f"{_INPUT}data_version/{path}"] = read or NO_ROWS
            tags[f"{_INPUT}event_pointer/{path}"] = _CHANGED if changed else _UNCHANGED
    edited = ledger.is_stale(batch) and not blamed
    return tags | {_CODE_VERSION: "edited since" if edited else CURRENT_CODE}


def provenance_of(event: dg.AssetMaterialization) -> dict[str, str]:
    """Those of its tags that `provenance` sets."""
    return {
        name: value
        for name, value in (event.tags or {}).items()
        if name in (DATA_VERSION, _CODE_VERSION) or name.startswith(_INPUT)
    }

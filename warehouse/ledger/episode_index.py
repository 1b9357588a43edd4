"""What the ledger knows of each batch's episodes, so that choosing or finding some opens few logs.

That is their counts, and a sorted short hash of every id. Both are made when first needed.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from pydantic_core import from_json

from arenalab.sims.simulator import ENGINE_ERROR
from arenalab.warehouse.ledger.batches import Batch, Partition
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.records import is_intact, sealed

_LABELS = ("scenario", "scenario_id", "policy", "variant", "purpose")
_KEY = np.dtype("<u4")
_INDEXED = "FROM batches LEFT JOIN episode_index USING (batch_id) WHERE scenario_ids <> '[]'"
_RUN_ORDER = "day, profile, run_seed + 0, written_at"


class Log(NamedTuple):
    """The episodes of one file that share their labels."""

    file: str
    scenario: str
    scenario_id: str
    policy: str
    variant: str
    purpose: str
    episodes: dict[str, int]
    """How many there are, by opponent."""
    engine_errors: dict[str, int]


class _Counts(BaseModel):
    logs: list[Log]


def logs_by_run(
    ledger: Ledger, wanted: Callable[[Partition], bool]
) -> Iterator[tuple[Partition, Log]]:
    """What the wanted runs' files of `episodes` hold, in the order of the runs."""
    query = f"SELECT batch_id, day, profile, run_seed, counts {_INDEXED} ORDER BY {_RUN_ORDER}"
    for batch_id, day, profile, run_seed, stored in ledger.rows(query):
        if wanted(run := Partition(day=day, profile=profile, run_seed=run_seed)):
            counts = stored if is_intact(stored) else _made(ledger, batch_id)[0]
            yield from ((run, Log(*log)) for log in from_json(counts)["logs"])


def may_hold(ledger: Ledger, episode_id: str) -> Iterator[Batch]:
    """The batches that have an episode whose id has the hash that this one has, newest first."""
    key = _keys([episode_id])
    for (batch_id,) in ledger.rows(f"SELECT batch_id {_INDEXED} ORDER BY written_at DESC"):
        stored = ledger.rows("SELECT keys FROM episode_index WHERE batch_id = ?", batch_id)
        keys = np.frombuffer(stored[0][0] if stored else _made(ledger, batch_id)[1], _KEY)
        if keys.searchsorted(key, "left") < keys.searchsorted(key, "right"):
            yield from ledger.find(batch_id=batch_id)


def index(ledger: Ledger, batch: Batch) -> tuple[bytes, bytes]:
    """Read the batch's counts and keys, and keep them if the ledger can be written to."""
    logs: dict[tuple[str, ...], tuple[Counter[str], Counter[str]]] = {}
    ids, columns = [], [*_LABELS, "opponent", "outcome"]
    for file in batch.files_of("episodes"):
        rows = ledger.read(file, columns=["episode_id", *columns])
        ids += rows["episode_id"].to_pylist()
        groups = rows.group_by(columns, use_threads=False).aggregate([([], "count_all")])
        for group in groups.to_pylist():
            labels = (file, *(group[name] for name in _LABELS))
            episodes, errors = logs.setdefault(labels, (Counter(), Counter()))
            episodes[group["opponent"]] += group["count_all"]
            if group["outcome"] == ENGINE_ERROR:
                errors[group["opponent"]] += group["count_all"]
    counts = _Counts.model_validate({"logs": [(*key, *own) for key, own in logs.items()]})
    made = sealed(counts), np.sort(_keys(ids)).tobytes()
    with suppress(OSError):
        ledger.rows("REPLACE INTO episode_index VALUES (?, ?, ?)", batch.batch_id, *made)
    return made


def _made(ledger: Ledger, batch_id: str) -> tuple[bytes, bytes]:
    found = ledger.find(batch_id=batch_id)  # or none, if it was replaced a moment ago
    return index(ledger, found[0]) if found else (sealed(_Counts(logs=[])), b"")


def _keys(episode_ids: list[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(name.encode()) for name in episode_ids], _KEY)

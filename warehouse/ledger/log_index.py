"""A small file for each batch of episodes, so that choosing or finding some opens few logs.

It holds a line of counts, then a short hash of every episode's id, sorted. It derives from the
batch, and is made again wherever it is missing.
"""

import json
import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray
from pydantic_core import from_json

from arenalab._files import replacing
from arenalab.sims.simulator import ENGINE_ERROR
from arenalab.warehouse.ledger.batches import Batch
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.integrity import DamageError, Digests, verify

INDEX_FOLDER = "index"

_LABELS = ("scenario", "scenario_id", "policy", "variant", "purpose")
_KEY = np.dtype("<u4")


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


def logs_of(home: Path, digests: Digests, batch: Batch) -> list[Log]:
    """What the batch's files of `episodes` hold."""
    if not batch.files_of("episodes"):
        return []
    line = b""
    with suppress(FileNotFoundError), index_path(home, batch).open("rb") as file:
        line = file.readline()
    if line != sealed(line[8:-1]):
        line = write_index(home, digests, batch).partition(b"\n")[0]
    return [Log(*log) for log in from_json(line[8:])]  # twice as quick as `json`


def may_hold(home: Path, digests: Digests, batch: Batch, episode_id: str) -> bool:
    """Whether the batch has an episode whose id has the hash that this one has."""
    if not batch.files_of("episodes"):
        return False
    keys: NDArray[np.uint32]
    try:
        with index_path(home, batch).open("rb") as file:
            keys = np.memmap(file, _KEY, "r", len(file.readline()))
    except (FileNotFoundError, ValueError):
        keys = np.frombuffer(write_index(home, digests, batch).partition(b"\n")[2], _KEY)
    key = _keys([episode_id])
    return bool(keys.searchsorted(key, "left") < keys.searchsorted(key, "right"))


def index_path(home: Path, batch: Batch) -> Path:
    """Where the batch's index is kept."""
    return home.joinpath(INDEX_FOLDER, batch.batch_id)


def index_of(home: Path, digests: Digests, batch: Batch) -> bytes:
    """What the batch's index should hold."""
    logs: dict[tuple[str, ...], tuple[Counter[str], Counter[str]]] = {}
    keys, columns = [], [*_LABELS, "opponent", "outcome"]
    for file in batch.files_of("episodes"):
        verify(home, digests, [file])
        rows = pq.read_table(home / file, columns=["episode_id", *columns], partitioning=None)
        keys.append(_keys(rows["episode_id"].to_pylist()))
        groups = rows.group_by(columns, use_threads=False).aggregate([([], "count_all")])
        for group in groups.to_pylist():
            labels = (file, *(group[name] for name in _LABELS))
            episodes, errors = logs.setdefault(labels, (Counter(), Counter()))
            episodes[group["opponent"]] += group["count_all"]
            if group["outcome"] == ENGINE_ERROR:
                errors[group["opponent"]] += group["count_all"]
    counts = json.dumps([[*labels, *counted] for labels, counted in logs.items()], sort_keys=True)
    return sealed(counts.encode()) + np.sort(np.concatenate(keys)).tobytes()


def write_index(home: Path, digests: Digests, batch: Batch) -> bytes:
    """Make the index, and keep it if the home can be written to."""
    index = index_of(home, digests, batch)
    with suppress(OSError), replacing(index_path(home, batch)) as scratch:
        scratch.write_bytes(index)
    return index


def update_indexes(home: Path, manifest: Ledger) -> None:
    """Index the batches that lack one, and delete the indexes of batches that are gone."""
    wanted = {index_path(home, b): b for b in manifest.batches if b.files_of("episodes")}
    present = set(home.glob(f"{INDEX_FOLDER}/[!.]*"))
    for path in present - wanted.keys():
        path.unlink()
    for path in wanted.keys() - present:
        with suppress(DamageError):  # it is refused to whoever needs those episodes
            write_index(home, manifest.digests, wanted[path])


def sealed(counts: bytes) -> bytes:
    """The line of counts, behind its checksum."""
    return b"%08x%s\n" % (zlib.crc32(counts), counts)


def _keys(episode_ids: list[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(name.encode()) for name in episode_ids], _KEY)

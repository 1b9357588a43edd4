"""Reading logged episodes into padded arrays."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from arenalab._errors import InputError
from arenalab.learning.transitions import Transitions
from arenalab.sims.episodes import Episodes
from arenalab.sims.simulator import ENGINE_ERROR, Flags, Integers
from arenalab.sims.spec import Spec

_COLUMNS = ("features", "values", "legal", "choices", "rewards", "terminated")


def read_logs(spec: Spec, episodes: Iterable[Episodes]) -> Transitions:
    """All the episodes in one table, in order, except those that an engine lost."""
    tables = [read_chunk(spec, without_engine_errors(chunk)) for chunk in episodes]
    whole = Transitions(spec, sum(table.filled for table in tables))
    if not len(whole.following):
        raise InputError(f"There are no {spec.game} {spec.scenario} episodes to learn from.")
    while tables:
        table = tables.pop(0)
        rows = slice(whole.filled, whole.filled + table.filled)
        for column in _COLUMNS:
            getattr(whole, column)[rows] = getattr(table, column)
        whole.following[rows] = np.where(table.following < 0, -1, table.following + whole.filled)
        whole.filled += table.filled
    return whole


def without_engine_errors(chunk: Episodes) -> Episodes:
    """The episodes that have a result."""
    return only(chunk, pc.not_equal(chunk.summaries["outcome"], ENGINE_ERROR).to_numpy())


def only(chunk: Episodes, kept: Flags) -> Episodes:
    """The episodes whose flag is set."""
    if kept.all():
        return chunk
    rows = np.repeat(kept, _row_counts(chunk))
    return Episodes(chunk.spec, chunk.summaries.filter(kept), chunk.steps.filter(rows))


def labelled(chunk: Episodes, **labels: str) -> Episodes:
    """The episodes with these columns added to their summaries."""
    summaries = chunk.summaries
    for name, label in labels.items():
        summaries = summaries.append_column(name, pa.repeat(label, len(summaries)))
    return Episodes(chunk.spec, summaries, chunk.steps)


def episodes_checksum(chunks: Iterable[Episodes]) -> str:
    """The SHA-256 of the seeds, actions, rewards and observations, whatever their order."""
    digests = []
    for chunk in chunks:
        ends, steps = np.cumsum(_row_counts(chunk)), chunk.steps
        columns = [np.split(steps[n].fill_null(0).to_numpy(), ends) for n in ("action", "reward")]
        for name in ("features", "feature_values", "legal"):
            offsets = pc.list_value_length(steps[name]).to_numpy().cumsum()
            columns.append(np.split(pc.list_flatten(steps[name]).to_numpy(), offsets[ends - 1]))
        for seed, *parts in zip(chunk.summaries["seed"].to_numpy(), *columns, strict=False):
            digests.append(hashlib.sha256(b"".join(p.tobytes() for p in (seed, *parts))).digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def read_chunk(spec: Spec, chunk: Episodes) -> Transitions:
    """One chunk as a table. Refuses episodes that are cut off or that break their own masks."""
    if chunk.spec.vocabulary.id != spec.vocabulary.id:
        raise InputError(
            f"These {chunk.spec.scenario} episodes have vocabulary {chunk.spec.vocabulary.id}, "
            f"and {spec.scenario} has {spec.vocabulary.id}. Select episodes of one vocabulary."
        )
    steps = chunk.steps
    lasts = np.cumsum(_row_counts(chunk)) - 1
    table = Transitions(spec, len(steps))
    table.filled = len(steps)
    table.terminated[:] = steps["terminated"].to_numpy()
    ends = table.terminated | steps["truncated"].to_numpy()
    if not np.array_equal(np.flatnonzero(ends), lasts):
        raise InputError("An episode lacks its last observation, the one that says how it ended.")

    table.legal[:] = -1
    unpack(steps["features"], table.features)
    unpack(steps["feature_values"], table.values)
    unpack(steps["legal"], table.legal)
    taken = table.legal == steps["action"].fill_null(-1).to_numpy()[:, None]
    if (illegal := ~(taken & (table.legal >= 0)).any(axis=1) & ~ends).any():
        row = int(illegal.argmax())
        seed = chunk.summaries["seed"][int(np.searchsorted(lasts, row))]
        raise InputError(f"Action {steps['t'][row]} of the episode with seed {seed} was not legal.")
    table.choices[:] = np.where(ends, 0, taken.argmax(axis=1))
    table.rewards[:] = steps["reward"].fill_null(0).to_numpy()
    table.following[:] = np.where(ends, -1, np.arange(1, len(steps) + 1))
    return table


def _row_counts(chunk: Episodes) -> Integers:
    counts: Integers = chunk.summaries["steps"].to_numpy().astype(np.int64) + 1
    if counts.sum() != len(chunk.steps):
        raise InputError(
            f"These episodes need {counts.sum()} observations and have {len(chunk.steps)}. "
            "Each must have one more than it has actions: its last observation."
        )
    return counts


def unpack(lists: pa.ChunkedArray, padded: NDArray[np.number]) -> None:
    """Copy each list to the front of its row."""
    lengths = pc.list_value_length(lists).to_numpy()
    width = padded.shape[1]
    if lengths.max(initial=0) > width:
        raise InputError(f"An observation has {lengths.max()} entries, where {width} is the most.")
    padded[np.arange(width) < lengths[:, None]] = pc.list_flatten(lists).to_numpy()

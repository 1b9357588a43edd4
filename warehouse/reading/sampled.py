"""Naming a model's episodes exactly and briefly. The view `model_episodes` reads this form."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

_LABELS = ("day", "profile", "run_seed", "scenario_id", "purpose", "policy", "variant")
_LONGEST_GAP = 1000


def sampled_seeds(summaries: pa.Table) -> list[dict[str, Any]]:
    """For each stretch of one player's seeds in one run: its labels, first and last seed.

    If not all seeds of the stretch were taken, `mask` has a bit for each, in hexadecimal.
    """
    stretches = []
    for labels, own in grouped(summaries, _LABELS):
        seeds = np.unique(own["seed"].to_numpy())
        for near in np.split(seeds, np.flatnonzero(np.diff(seeds) > _LONGEST_GAP) + 1):
            taken = np.zeros(near[-1] - near[0] + 1, np.bool_)
            taken[near - near[0]] = True
            stretch = labels | {"first_seed": int(near[0]), "last_seed": int(near[-1])}
            stretch |= {} if taken.all() else {"mask": np.packbits(taken).tobytes().hex()}
            stretches.append(stretch | ({"day": str(labels["day"])} if "day" in labels else {}))
    return stretches


def grouped(rows: pa.Table, columns: Sequence[str]) -> Iterator[tuple[dict[str, Any], pa.Table]]:
    """The rows by their values in those of the columns that they have, in order of appearance."""
    keys = [name for name in columns if name in rows.column_names]
    if not keys:
        yield {}, rows
        return
    numbered = rows.select(keys).append_column("row", pa.array(np.arange(len(rows))))
    groups = numbered.group_by(keys, use_threads=False).aggregate([("row", "list")]).to_pylist()
    for group in sorted(groups, key=lambda group: group["row_list"][0]):
        own = rows.take(group.pop("row_list"))
        yield group, own

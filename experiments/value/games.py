"""The games of self-play as rows of `battlegrounds_self_play`, and back."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.value.self_play import (
    EXAMPLE,
    STORED_EXAMPLE,
    examples_version,
)
from arenalab.sims.battlegrounds.players.self_play import LearnersGame
from arenalab.sims.seeds import Purpose
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.tables.schema import tables

TABLE = "battlegrounds_self_play"

_LISTS = {
    "turns": "turn",
    "healths": "health",
    "players_left": "players",
    "ends_turn": "ended",
    "adjustments": "adjustment",
    "battle_scores": "score",
    "death_chances": "death",
    "victory_chances": "victory",
}
"""By column, the field of an example that it lists."""


def tabulate(
    games: Iterable[LearnersGame], partition: Partition, purpose: Purpose, model_id: str | None
) -> pa.Table:
    """The games as rows. There may be none, as a seat can die before its network takes over."""
    labels = dict(partition) | {
        "purpose": purpose,
        "examples_version": examples_version(load_patch()),
    }
    rows, recorded = [], []
    for game in games:
        recorded.append(game.examples.tobytes())
        rows.append(
            labels
            | {
                "seed": game.seed,
                "seat": game.seat.index,
                "model_id": model_id,
                "lobby": game.lobby,
                "hero": game.seat.hero,
                "first_turn": game.entrant.first_turn,
                "place": game.seat.place,
                "states": len(game.examples),
                "inputs": game.examples.view(STORED_EXAMPLE)["inputs"].tobytes(),
            }
        )
    table, examples = (
        pa.Table.from_pylist(rows, tables()[TABLE].arrow),
        np.frombuffer(b"".join(recorded), EXAMPLE),
    )
    offsets = pa.array(np.cumsum([0, *table["states"].to_numpy()]), pa.int32())
    for column, field in _LISTS.items():
        listed = pa.ListArray.from_arrays(offsets, pa.array(examples[field].copy()))
        declared = table.schema.field(column)
        table = table.set_column(
            table.column_names.index(column), declared, listed.cast(declared.type)
        )
    return table


def count_readable_states(file: Path) -> int:
    """The file's states, or 0 if they are the inputs of another network or patch."""
    table = pq.read_table(file, columns=["examples_version", "states"], partitioning=None)
    readable = table["examples_version"][0].as_py() == examples_version(load_patch())
    return int(table["states"].to_numpy().sum()) if readable else 0


def read_games(file: Path) -> tuple[NDArray[np.void], NDArray[np.int8]]:
    """As `examples_of`, for a published file."""
    columns = ["inputs", "place", "states", *_LISTS]
    return examples_of(pq.ParquetFile(file).read(columns, use_threads=False))


def examples_of(table: pa.Table) -> tuple[NDArray[np.void], NDArray[np.int8]]:
    """The rows' examples, and beside the last of each game its place."""
    ends, count = np.cumsum(table["states"].to_numpy()), table["states"].to_numpy().sum()
    examples, places = np.empty(count, EXAMPLE), np.zeros(count, np.int8)
    inputs = b"".join(game.as_buffer() for game in table["inputs"])
    examples.view(STORED_EXAMPLE)["inputs"] = np.frombuffer(inputs, STORED_EXAMPLE["inputs"])
    for column, field in _LISTS.items():
        examples[field] = table[column].combine_chunks().flatten().to_numpy(zero_copy_only=False)
    places[ends - 1] = table["place"].to_numpy()
    return examples, places

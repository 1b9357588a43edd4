"""The frozen suite of offline data sets, which comes with the package.

A set's file holds only each episode's seed, player and actions, and the engine plays them again for
the observations. So a set does not depend on the models or the search that once played it.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from arenalab._errors import IllegalActionError, InputError, did_you_mean
from arenalab.learning.logs import episodes_checksum, labelled, read_chunk
from arenalab.sims.episodes import Episodes
from arenalab.sims.games import named_scenario
from arenalab.sims.rollout import play
from arenalab.sims.seeds import episode_seeds
from arenalab.sims.simulator import Integers, Observations, Scenario, Simulator

FOLDER = Path(__file__).parent

_HEADER = b"arenalab"
_SLOTS = 240


def suite_names(scenario: str = "*") -> list[str]:
    """The ids of the sets of one scenario or of all, such as `items-stitch-v1`."""
    return sorted(file.stem for file in FOLDER.glob(f"{scenario}-*.parquet"))


@dataclass(frozen=True)
class FrozenSet:
    """One set of the suite, and the test of what is learned from it."""

    name: str
    description: str
    settings: Mapping[str, Any]
    """What it changes in the built-in scenario that its name starts with."""
    kinds: Mapping[str, str]
    """By policy that played, whether it is a trained model, a search or a script."""
    tested_on: Sequence[str]
    """The opponents in its test. Empty for all."""
    champion_score: float
    """The score in that test of the strongest player at the time that the set was frozen."""
    random_score: float
    checksum: str

    @classmethod
    def named(cls, name: str) -> Self:
        """The set with this id."""
        if name not in (names := suite_names()):
            hint = did_you_mean(name, names) or f" The sets are {', '.join(names)}."
            raise InputError(f'The suite has no set "{name}".{hint}')
        return cls(**json.loads(pq.read_schema(FOLDER / f"{name}.parquet").metadata[_HEADER]))

    @property
    def scenario(self) -> Scenario:
        """The scenario that it was played in."""
        return named_scenario(self.name.partition("-")[0], self.settings)

    def test_seeds(self, simulator: Simulator) -> Iterator[int]:
        """The evaluation seeds of run seed 0, less those of opponents that it is not tested on."""
        for seed in episode_seeds("evaluation", 0, day=""):
            if not self.tested_on or simulator.opponent_of(seed) in self.tested_on:
                yield seed

    def episodes(self, most: int | None = None) -> list[Episodes]:
        """Its episodes, with the columns `policy` and `kind` in their summaries.

        With `most` for each policy, only their lengths are checked, and not the checksum.
        """
        stored, chunks = pq.read_table(FOLDER / f"{self.name}.parquet"), []
        with self.scenario.open(_SLOTS) as simulator:
            changed = InputError(
                f"{self.name} does not play again as it was frozen, with engine "
                f"{simulator.spec.engine_version}. Please report this."
            )
            try:
                for policy, kind in self.kinds.items():
                    rows = stored.filter(pc.field("policy") == policy).slice(0, most)
                    own = _played_again(simulator, rows)
                    steps = sum(chunk.summaries["steps"].to_numpy().sum() for chunk in own)
                    if steps != len(pc.list_flatten(rows["choices"])):
                        raise changed
                    chunks += [labelled(chunk, policy=policy, kind=kind) for chunk in own]
            except IllegalActionError:
                raise changed from None
        if most is None and episodes_checksum(chunks) != self.checksum:
            raise changed
        return chunks

    def write(self, chunks: Sequence[Episodes]) -> None:
        """Freeze these episodes, whose summaries have the column `policy`, as this set."""
        parts = []
        for chunk in chunks:
            table = read_chunk(chunk.spec, chunk)
            offsets = np.append(0, chunk.summaries["steps"].to_numpy().cumsum())
            choices = pa.ListArray.from_arrays(offsets, table.choices[table.following >= 0])
            parts.append(
                chunk.summaries.select(["policy", "seed"]).append_column("choices", choices)
            )
        stored = pa.concat_tables(parts).replace_schema_metadata({_HEADER: json.dumps(vars(self))})
        pq.write_table(
            stored,
            FOLDER / f"{self.name}.parquet",
            compression="zstd",
            compression_level=19,
            use_dictionary=["policy"],
            column_encoding={"choices.list.element": "BYTE_STREAM_SPLIT"},
        )


def _played_again(simulator: Simulator, stored: pa.Table) -> list[Episodes]:
    """A choice is a place in the list of legal actions."""
    stored = stored.sort_by("seed")
    seeds, lists = stored["seed"].to_numpy(), stored["choices"].combine_chunks()
    firsts, choices = lists.offsets.to_numpy(), lists.values.to_numpy()

    def act(seen: Observations) -> Integers:
        rows = firsts.take(seeds.searchsorted(simulator.seeds), mode="clip") + seen.t
        places = choices.take(rows, mode="clip")
        return np.asarray(seen.legal[np.arange(len(places)), places], np.int64)

    chunks: list[Episodes] = []
    play(simulator, act, seeds.tolist(), chunks.append)
    return chunks

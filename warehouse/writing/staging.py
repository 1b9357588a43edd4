"""Writing a batch's files into its staging folder, where no reader looks."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from arenalab._files import replacing, unique_name
from arenalab.sims.episodes import Episodes
from arenalab.sims.rollout import EpisodeLog
from arenalab.sims.seeds import Purpose
from arenalab.sims.simulator import Simulator
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.integrity import LOGS, digest
from arenalab.warehouse.tables.schema import tables

# A dictionary for the lists too would take nearly twice as long, for the same size.
_LOG_FORMATS: dict[str, dict[str, Any]] = {
    "episodes": {"compression": "zstd", "use_dictionary": ["episode_id"]},
    "steps": {
        "compression": "zstd",
        "compression_level": -1,  # 2% larger than the default, and an eighth quicker
        "use_dictionary": ["episode_id"],
        "write_statistics": ["episode_id", "t", "action", "reward", "terminated", "truncated"],
    },
}


@dataclass(frozen=True)
class Player:
    """Who played some episodes."""

    policy: str
    variant: str = "default"
    model_id: str | None = None


@dataclass(frozen=True)
class Part:
    """One task's share of a staged batch. It pickles, so that a worker process can fill it."""

    folder: Path
    partition: Partition
    number: int = 0

    def write_rows(self, table: str, rows: pa.Table | Sequence[Mapping[str, Any]]) -> None:
        """Write the part's rows of a table. Rows given as mappings gain the partition's columns."""
        schema = tables()[table].arrow
        if not isinstance(rows, pa.Table):
            rows = pa.Table.from_pylist([{**dict(self.partition), **row} for row in rows], schema)
        with self._drafts(table) as (draft,):
            pq.write_table(rows.select(schema.names).cast(schema), draft, compression="zstd")

    def add_model(self, file: Path) -> tuple[str, str]:
        """Move a model's file in. Returns its id, and its path from the home once published."""
        model_id = digest(file)
        name = model_name(model_id)
        _move(file, self.folder / name)
        return model_id, f"{DATA_FOLDER}/{name}"

    @contextmanager
    def episode_log(
        self, simulator: Simulator, player: Player, purpose: Purpose
    ) -> Iterator[EpisodeLog]:
        """A log that writes each chunk as one row group of `episodes` and one of `steps`."""
        labels = {**dict(self.partition), **asdict(player), "purpose": purpose}
        labels |= self._describe(simulator)
        with self._drafts(*LOGS) as drafts, ExitStack() as stack:
            writers = [
                stack.enter_context(
                    pq.ParquetWriter(draft, tables()[table].arrow, **_LOG_FORMATS[table])
                )
                for table, draft in zip(LOGS, drafts, strict=True)
            ]

            def log(episodes: Episodes) -> None:
                for writer, rows in zip(writers, _label(episodes, labels), strict=True):
                    rows = rows.select(writer.schema.names).cast(writer.schema)
                    writer.write_table(rows, row_group_size=len(rows))

            yield log

    @contextmanager
    def _drafts(self, *names: str) -> Iterator[list[Path]]:
        """A file to write for each of these tables. All are then named by a hash of them all.

        So a rerun with the same rows adds no file, and a model's lineage names its very data.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        drafts = [self.folder / unique_name() for _ in names]
        yield drafts
        name = digest(*drafts)
        for table, draft in zip(names, drafts, strict=True):
            _move(draft, self.folder / table / f"{name}.parquet")

    def _describe(self, simulator: Simulator) -> dict[str, str]:
        """Write the scenario and its vocabulary, named by their ids so that batches share them."""
        spec = simulator.spec
        labels = {
            "game": spec.game,
            "scenario": spec.scenario,
            "scenario_id": simulator.scenario_id,
            "engine_version": spec.engine_version,
            "vocabulary_id": spec.vocabulary.id,
        }
        scenario = vars(spec) | labels | {"settings": simulator.scenario.model_dump_json()}
        terms = (
            {"vocabulary_id": spec.vocabulary.id, "kind": kind, "id": number, **vars(term)}
            for kind, known in (
                ("feature", spec.vocabulary.features),
                ("action", spec.vocabulary.actions),
            )
            for number, term in enumerate(known)
        )
        for table, name, rows in (
            ("scenarios", simulator.scenario_id, [scenario]),
            ("vocabulary", spec.vocabulary.id, terms),
        ):
            path = self.folder / table / f"{name}.parquet"
            if not path.exists():
                with replacing(path) as scratch:
                    pq.write_table(pa.Table.from_pylist(list(rows), tables()[table].arrow), scratch)
        return labels


def model_name(model_id: str) -> str:
    """A model's file, from a staging folder or the data folder."""
    return f"models/{model_id}.safetensors"


def staged_files(folder: Path) -> list[Path]:
    """The finished files of a staging folder, each in the folder of its table."""
    return sorted(path for table in tables() for path in folder.glob(f"{table}/[!.]*"))


def _move(file: Path, target: Path) -> None:
    with replacing(target) as scratch:
        file.replace(scratch)


def _label(episodes: Episodes, labels: Mapping[str, object]) -> tuple[pa.Table, pa.Table]:
    """The chunk's rows of `episodes` and of `steps`."""
    summaries = episodes.summaries
    stem = "\x1f".join(str(labels[name]) for name in sorted(labels))
    seeds = summaries["seed"].to_pylist()
    ids = pa.array([hashlib.sha256(f"{stem}{seed}".encode()).hexdigest()[:16] for seed in seeds])
    owners = np.repeat(np.arange(len(ids)), summaries["steps"].to_numpy() + 1)
    for name, value in labels.items():
        summaries = summaries.append_column(name, pa.repeat(value, len(ids)))
    return (
        summaries.append_column("episode_id", ids),
        episodes.steps.append_column("episode_id", ids.take(owners)),
    )

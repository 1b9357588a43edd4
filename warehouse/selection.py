"""Choosing published episodes by a filter, and streaming them to a learner or an export."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import PositiveInt

from arenalab.sims.episodes import Episodes
from arenalab.sims.errors import InputError, did_you_mean
from arenalab.sims.seeds import Purpose
from arenalab.sims.settings import Settings
from arenalab.sims.simulator import Scenario
from arenalab.sims.spec import Spec
from arenalab.warehouse.queries import fetch_rows, parquet_files, read_sql, scan, scratch_database
from arenalab.warehouse.reading import as_record, stored_scenario
from arenalab.warehouse.staging import DATA_FOLDER
from arenalab.warehouse.store import Warehouse


class EpisodeFilter(Settings):
    """Which of a scenario's published episodes to take. An empty list allows every value."""

    policies: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()
    purposes: tuple[Purpose, ...] = ("behaviour", "online")
    profiles: tuple[str, ...] = ()
    run_seeds: tuple[int, ...] = ()
    first_day: date | None = None
    last_day: date | None = None
    max_steps: PositiveInt | None = None
    """A cap on the actions taken in all: the newest days first, and a random share of the last."""


@dataclass(frozen=True)
class Selection:
    """The episodes that a filter chose. They all have one version of one scenario."""

    home: Path
    scenario: Scenario
    spec: Spec
    scenario_id: str
    ids_by_file: Mapping[str, list[str]]
    steps: int
    left_out: Mapping[str, int]
    """Episodes that passed the filter and still were not taken, by reason."""

    @property
    def episodes(self) -> int:
        """How many were taken."""
        return sum(map(len, self.ids_by_file.values()))

    def lineage(self) -> dict[str, Any]:
        """What to store with a model that learned from these episodes."""
        return {
            "files": [
                f"{DATA_FOLDER}/{table}/{Path(file).name}"
                for file in self.ids_by_file
                for table in ("episodes", "steps")
            ],
            "episodes": self.episodes,
            "steps": self.steps,
            "left_out": dict(self.left_out),
        }

    def rows(self) -> Iterator[tuple[pa.Table, pa.Table]]:
        """The stored rows of `episodes` and `steps` in a fixed order, a row group at a time."""
        for file, ids in self.ids_by_file.items():
            steps_file = Path(file).parents[1] / "steps" / Path(file).name
            wanted = pc.field("episode_id").isin(ids)
            with pq.ParquetFile(file) as summaries, pq.ParquetFile(steps_file) as steps:
                for group in range(summaries.num_row_groups):
                    if len(chosen := summaries.read_row_group(group).filter(wanted)):
                        yield chosen, steps.read_row_group(group).filter(wanted)

    def chunks(self) -> Iterator[Episodes]:
        """The same, as episode records."""
        return (as_record(self.spec, *rows) for rows in self.rows())


def select(
    store: Warehouse, scenario: str, wanted: EpisodeFilter, scenario_id: str | None = None
) -> Selection:
    """Apply a filter. Without `scenario_id`, the version that was played last is taken."""
    with store.connect() as connection:
        known = [
            name for (name,) in connection.execute("SELECT scenario FROM scenarios").fetchall()
        ]
        if scenario not in known:
            hint = did_you_mean(scenario, known)
            raise InputError(f'No episode of a scenario "{scenario}" is published.{hint}')
    groups = _matching(store, scenario, wanted, scenario_id)
    taken = [group for group in groups if group["reason"] is None]
    left_out: dict[str, int] = {}
    for group in groups:
        if group["reason"] is not None:
            left_out[group["reason"]] = left_out.get(group["reason"], 0) + len(group["ids"])
    if not taken:
        reasons = "".join(f" Left out, {reason}: {count}." for reason, count in left_out.items())
        raise InputError(
            f'No published episode of "{scenario}" fits the filter '
            f"{wanted.model_dump_json(exclude_defaults=True)}.{reasons}"
        )
    with store.connect() as connection:
        settings, spec = stored_scenario(connection, taken[0]["scenario_id"])
    return Selection(
        home=store.home,
        scenario=settings,
        spec=spec,
        scenario_id=taken[0]["scenario_id"],
        ids_by_file={group["filename"]: group["ids"] for group in taken},
        steps=sum(group["steps"] for group in taken),
        left_out=left_out,
    )


def _matching(
    store: Warehouse, scenario: str, wanted: EpisodeFilter, scenario_id: str | None
) -> list[dict[str, Any]]:
    published = [
        f"{store.home}/{file}" for batch in store.manifest().batches for file in batch.files
    ]
    logs = scan(parquet_files(published, "episodes"), ", filename = true")
    with scratch_database() as connection:
        connection.execute(f"CREATE VIEW logged AS FROM {logs}")
        given = wanted.model_dump() | {"scenario": scenario, "scenario_id": scenario_id}
        given["with_steps"] = [Path(file).name for file in parquet_files(published, "steps")]
        return fetch_rows(connection, read_sql("selection"), given)

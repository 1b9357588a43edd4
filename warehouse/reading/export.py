"""A selection of episodes as a folder of Parquet files that stands alone."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from arenalab.sims.episodes import Episodes
from arenalab.sims.folders import new_folder
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.integrity import verify
from arenalab.warehouse.reading.selection import Selection
from arenalab.warehouse.tables.episodes import as_record, stored_scenario
from arenalab.warehouse.tables.schema import tables

PARQUET_TABLES = ("scenarios", "vocabulary", "episodes", "steps")


def export_parquet(selection: Selection, destination: Path) -> int:
    """Write `episodes`, `steps`, `scenarios` and `vocabulary`. Returns the number of episodes."""
    home, scenario_ids = selection.home, set()
    with (
        new_folder(destination) as draft,
        pq.ParquetWriter(draft / "episodes.parquet", tables()["episodes"].arrow) as summaries,
        pq.ParquetWriter(draft / "steps.parquet", tables()["steps"].arrow) as steps,
    ):
        for episode_rows, step_rows in selection.rows():
            summaries.write_table(episode_rows)
            steps.write_table(step_rows)
            scenario_ids.update(episode_rows["scenario_id"].unique().to_pylist())
        ids = {"scenarios": sorted(scenario_ids), "vocabulary": [selection.spec.vocabulary.id]}
        for table, names in ids.items():
            files = [f"{DATA_FOLDER}/{table}/{name}.parquet" for name in names]
            verify(home, selection.digests, files)
            rows = pa.concat_tables(pq.read_table(home / f, partitioning=None) for f in files)
            pq.write_table(rows, draft / f"{table}.parquet")
    return selection.episodes


def read_parquet(folder: Path) -> Episodes:
    """Undo `export_parquet`. The summaries keep the columns that say who played."""
    scenarios, vocabulary, summaries, steps = (
        pq.read_table(folder / f"{table}.parquet") for table in PARQUET_TABLES
    )
    _, spec = stored_scenario(scenarios.to_pylist()[0], vocabulary)
    record = as_record(spec, summaries, steps)
    for label in ("policy", "variant", "model_id", "purpose"):
        record = replace(record, summaries=record.summaries.append_column(label, summaries[label]))
    return record

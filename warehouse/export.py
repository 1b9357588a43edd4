"""A selection of episodes as a folder of Parquet files that stands alone."""

import shutil
from pathlib import Path

import pyarrow.parquet as pq

from arenalab.sims.folders import new_folder
from arenalab.warehouse.schema import tables
from arenalab.warehouse.selection import Selection
from arenalab.warehouse.staging import DATA_FOLDER


def export_parquet(selection: Selection, destination: Path) -> int:
    """Write `episodes`, `steps`, `scenarios` and `vocabulary`. Returns the number of episodes."""
    data = selection.home / DATA_FOLDER
    with (
        new_folder(destination) as draft,
        pq.ParquetWriter(draft / "episodes.parquet", tables()["episodes"].arrow) as summaries,
        pq.ParquetWriter(draft / "steps.parquet", tables()["steps"].arrow) as steps,
    ):
        for episode_rows, step_rows in selection.rows():
            summaries.write_table(episode_rows)
            steps.write_table(step_rows)
        names = {"scenarios": selection.scenario_id, "vocabulary": selection.spec.vocabulary.id}
        for table, name in names.items():
            shutil.copyfile(data / table / f"{name}.parquet", draft / f"{table}.parquet")
    return selection.episodes

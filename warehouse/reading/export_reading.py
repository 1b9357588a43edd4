"""Reading a Parquet export back as logged episodes."""

from pathlib import Path

import pyarrow.parquet as pq

from arenalab.sims.episodes import Episodes
from arenalab.warehouse.tables.episodes import as_record, stored_scenario
from arenalab.warehouse.tables.queries import scratch_database


def read_parquet(folder: Path) -> Episodes:
    """Undo `export_parquet`."""
    scenarios, vocabulary, summaries, steps = (
        pq.read_table(folder / f"{table}.parquet")
        for table in ("scenarios", "vocabulary", "episodes", "steps")
    )
    with scratch_database() as connection:
        connection.register("scenarios", scenarios)
        connection.register("vocabulary", vocabulary)
        _, spec = stored_scenario(connection, scenarios["scenario_id"][0].as_py())
    return as_record(spec, summaries, steps)

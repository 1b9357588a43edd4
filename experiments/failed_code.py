"""Going on without a policy or learner whose code failed, so that it costs no other its result."""

from pathlib import Path

import pyarrow.parquet as pq

from arenalab.experiments.workers import progress_log
from arenalab.sims.simulator import Scenario
from arenalab.sims.user_failures import UserCodeError
from arenalab.warehouse.ledger.batches import Batch
from arenalab.warehouse.store import Stage, Warehouse
from arenalab.warehouse.tables.queries import parquet_files
from arenalab.warehouse.writing.staging import Player, staged_files


def leave_out(stage: Stage, scenario: Scenario, player: Player, error: UserCodeError) -> None:
    """Note the failure, and remove the player's staged episodes, which would flatter it."""
    own = {"scenario": scenario.name, **vars(player)}
    for file in map(Path, parquet_files(staged_files(stage.folder), "episodes")):
        if own in pq.read_table(file, columns=list(own), partitioning=None)[:1].to_pylist():
            file.unlink()
            (stage.folder / "steps" / file.name).unlink()
    variant = "" if player.variant == "default" else f" with {player.variant}"
    cause = f"{' '.join(str(error).split()).removesuffix('.')}, in {scenario.name}{variant}."
    if cause not in stage.failures:
        stage.failures.append(cause)
        progress_log.warning("%s: %s failed. The others go on.", stage.asset, player.policy)


def failed_tables(store: Warehouse, batch: Batch) -> set[str]:
    """The `table_name` of each expectation that a published batch failed."""
    return {
        row["table_name"]
        for file in batch.files_of("validations")
        for row in pq.read_table(store.home / file, columns=["table_name", "success"]).to_pylist()
        if not row["success"]
    }

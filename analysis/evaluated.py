"""Reading the episodes that judged one run's policies, without scanning other nights' steps."""

from collections.abc import Iterator
from contextlib import contextmanager

from arenalab.sims.errors import InputError
from arenalab.warehouse.manifest import Partition
from arenalab.warehouse.queries import parquet_files, scan
from arenalab.warehouse.store import Connection, Warehouse


@contextmanager
def evaluated(store: Warehouse, partition: Partition, game: str) -> Iterator[Connection]:
    """A connection with two more views, of the run's selection and evaluation in one game.

    `run_episodes` has the episodes of both, and `run_steps` the steps of the evaluation.
    """
    with store.connect() as connection:
        batches = store.manifest().published(partition)

        def files(purpose: str, table: str) -> list[str]:
            batch = batches.get(f"{game}_{purpose}_episodes")
            return (
                parquet_files((store.home / file for file in batch.files), table) if batch else []
            )

        episodes, steps = files("evaluation", "episodes"), files("evaluation", "steps")
        if episodes and not steps:
            raise InputError(
                f"The steps of {partition.day} have been dropped, so this asset keeps the rows "
                f"that it has. Materialise {game}_evaluation_episodes with it to play them again."
            )
        for table, paths in (
            ("episodes", episodes + files("selection", "episodes")),
            ("steps", steps),
        ):
            rows = scan(paths) if paths else f"{table} WHERE false"
            connection.execute(f"CREATE TEMP VIEW run_{table} AS FROM {rows}")
        yield connection

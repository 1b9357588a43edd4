"""Reading the episodes that judged one run's policies, without scanning other nights' steps."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from arenalab._errors import InputError
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.integrity import log_file
from arenalab.warehouse.store import Connection, Warehouse
from arenalab.warehouse.tables.queries import scan


@contextmanager
def evaluated(
    store: Warehouse, partition: Partition, game: str, also: Collection[str] = ()
) -> Iterator[Connection]:
    """A connection with two more views, of the run's selection and evaluation in one game.

    `run_episodes` has the episodes of both, and `run_steps` the steps of the evaluation.
    It also sees the run's models, its vocabularies and its rows of the tables in `also`.
    """
    with store.connect_to_run(partition, ["models", "vocabulary", *also]) as connection:
        batches = store.ledger().published(partition)

        def files(purpose: str, table: str) -> list[str]:
            batch = batches.get(f"{game}_{purpose}_episodes")
            return batch.files_of(table) if batch else []

        episodes, steps = files("evaluation", "episodes"), files("evaluation", "steps")
        if any(log_file(file, "steps") not in steps for file in episodes):
            raise InputError(
                f"The steps of {partition.day} have been dropped, so this asset keeps the rows "
                f"that it has. Materialise {game}_evaluation_episodes with it to play them again."
            )
        for table, own in (
            ("episodes", episodes + files("selection", "episodes")),
            ("steps", steps),
        ):
            paths = sorted(map(str, store.verified(own)))
            rows = scan(paths) if paths else f"{table} WHERE false"
            connection.execute(f"CREATE TEMP VIEW run_{table} AS FROM {rows}")
        yield connection

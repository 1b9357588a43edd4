"""Letting the runs of one partition take turns, so that their batches are never mixed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from arenalab._files import locked
from arenalab.experiments.partition_keys import partition_key
from arenalab.experiments.workers import progress_log
from arenalab.sims.seeds import named_seed
from arenalab.warehouse.ledger.batches import Partition

_held: set[Path] = set()


@contextmanager
def partition_lock(home: Path, partition: Partition) -> Iterator[None]:
    """Wait until no other process runs the partition. A process may take it again inside."""
    key = partition_key(partition)
    folder = home / "locks" / f"{named_seed(key):016x}"
    with ExitStack() as stack:
        if folder not in _held:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(locked(folder, wait=False))
            except BlockingIOError:
                progress_log.info("Waiting for another run of %s to end.", key)
                stack.enter_context(locked(folder))
            _held.add(folder)
            stack.callback(_held.remove, folder)
        yield

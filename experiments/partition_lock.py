"""Letting the runs of one profile and seed take turns, the earliest day first.

A night learns from the nights before it, and two runs of one night would mix their batches.
"""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from pathlib import Path

from arenalab._files import is_locked, locked, locked_marker, unique_name
from arenalab.experiments.workers import progress_log
from arenalab.sims.seeds import named_seed
from arenalab.warehouse.ledger.batches import Partition

_held: set[Path] = set()


@contextmanager
def partition_lock(home: Path, partition: Partition) -> Iterator[None]:
    """Wait for the partition's turn. A process that has the turn may take it again inside."""
    day, profile, seed = partition.key
    folder = home / "locks" / f"{named_seed(profile, seed):016x}"
    with ExitStack() as stack:
        if folder not in _held:
            folder.mkdir(parents=True, exist_ok=True)
            if not _take(stack, folder, day):
                progress_log.info("Waiting for other runs of %s with seed %d.", profile, seed)
                with locked_marker(folder / f"{day}.{unique_name()}"):
                    while not _take(stack, folder, day):
                        time.sleep(0.2)
            _held.add(folder)
            stack.callback(_held.remove, folder)
        yield


def _take(stack: ExitStack, folder: Path, day: date) -> bool:
    """Lock the folder, unless another run has it or one of an earlier day waits for it."""
    if not any(is_locked(run) for run in folder.glob("[!.]*") if run.stem < str(day)):
        with suppress(BlockingIOError):
            stack.enter_context(locked(folder, wait=False))
            return True
    return False

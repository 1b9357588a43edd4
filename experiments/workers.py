"""Running an asset's tasks on every core, and reporting how far they are."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from arenalab.warehouse.staging import Part
from arenalab.warehouse.store import Stage

Progress = Callable[[int, int], None]
"""Takes the amount done and the amount in all."""

Fill = Callable[[Part, Progress], None]

progress_log = logging.getLogger("arenalab.progress")

_REPORT_SECONDS = 10


@dataclass(frozen=True)
class Task:
    """A piece of work that fills one part of a batch."""

    fill: Fill
    cost: float
    """A rough size, against the asset's other tasks. The largest start first."""


class Workers:
    """Processes that start when first needed, serve a whole run, and never outlive it.

    They are a plain process pool, which starts in a tenth of the time of a local dask cluster.
    """

    def __init__(self, count: int, cluster: str = "") -> None:
        self._cluster = None
        if cluster:
            from arenalab.experiments.cluster import Cluster

            self._cluster = Cluster(cluster)
        context = multiprocessing.get_context("spawn")
        self._far_end, self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(count, context, _start_worker, (self._far_end,))

    def run(self, stage: Stage, tasks: Sequence[Task], *, anywhere: bool = False) -> None:
        """Do every task, or raise the first failure.

        Tasks that read nothing from the home folder can run `anywhere`: on the cluster, if any.
        """
        submit = self._cluster.submit if anywhere and self._cluster else self._submit
        numbered = sorted(enumerate(tasks), key=lambda pair: -pair[1].cost)
        running = {
            submit(task.fill, stage.part(number)): (task.cost, stage.part(number))
            for number, task in numbered
        }
        try:
            _watch(stage.asset, running)
        finally:
            for future in running:
                future.cancel()

    def close(self) -> None:
        """Stop the processes, even in the middle of a task."""
        self._lifeline.close()
        self._pool.shutdown(cancel_futures=True)
        self._far_end.close()
        if self._cluster:
            self._cluster.close()

    def _submit(self, fill: Fill, part: Part) -> Future[None]:
        return self._pool.submit(_work, fill, part)


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0))


def _watch(asset: str, running: dict[Future[None], tuple[float, Part]]) -> None:
    started, total = time.monotonic(), sum(cost for cost, _ in running.values())
    while True:
        finished, unfinished = wait(running, _REPORT_SECONDS, FIRST_EXCEPTION)
        for future in finished:
            future.result()
        if not unfinished:
            return
        done = sum(
            cost * (1 if future in finished else _read_progress(part))
            for future, (cost, part) in running.items()
        )
        left = ""
        if done > 0.02 * total:
            minutes, seconds = divmod(round((time.monotonic() - started) * (total / done - 1)), 60)
            left = f", about {minutes}:{seconds:02} left"
        progress_log.info("%s: %d%%%s", asset, 100 * done / total, left)


def _progress_file(part: Part) -> Path:
    return part.folder / f"progress-{part.number}"


def _read_progress(part: Part) -> float:
    try:
        return float(_progress_file(part).read_text())
    except (FileNotFoundError, ValueError):
        return 0


def _work(fill: Fill, part: Part) -> None:
    def progress(done: int, total: int) -> None:
        _progress_file(part).write_text(str(done / total))

    fill(part, progress)


def _start_worker(lifeline: Connection) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    threading.Thread(target=exit_with_parent, daemon=True).start()

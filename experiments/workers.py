"""Running an asset's tasks on every core, and reporting how far they are."""

import logging
import math
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from arenalab.sims.user_failures import UserCodeError
from arenalab.warehouse.store import Stage
from arenalab.warehouse.writing.staging import Part

Progress = Callable[[int, int], None]
"""Takes the amount done and the amount in all."""

Fill = Callable[[Part, Progress], None]

progress_log = logging.getLogger("arenalab.progress")

_REPORT_SECONDS = 10
_STILL_SECONDS = 20
# By default glibc returns each large tensor to the kernel, and a third of an update is page faults.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}


@dataclass(frozen=True)
class Task:
    """A piece of work that fills one part of a batch."""

    fill: Fill
    cost: float
    """A rough size, against the asset's other tasks. The largest start first."""
    name: str = "a task"
    """What a run that waits for it says that it waits for."""


_Running = dict[Future[None], tuple[Task, Part]]


class Workers:
    """Processes that start when first needed, serve a whole run, and never outlive it.

    They are a plain process pool, which starts in a tenth of the time of a local dask cluster.
    """

    def __init__(self, count: int, cluster: str = "", stall_minutes: float = math.inf) -> None:
        self._count, self.stall_minutes, self._cluster = count, stall_minutes, None
        if cluster:
            from arenalab.experiments.cluster import Cluster

            progress_log.info("Waiting for the cluster at %s to offer a worker.", cluster)
            self._cluster = Cluster(cluster)
        self._far_end, self._lifeline = multiprocessing.Pipe(duplex=False)
        self._pool = self._new_pool()

    def run(
        self, stage: Stage, tasks: Sequence[Task], *, anywhere: bool = False
    ) -> dict[int, UserCodeError]:
        """Do every task, or raise the first failure.

        A failure of the user's code stops no other task, and is returned by its task's place.
        Tasks that read nothing from the home folder can run `anywhere`: on the cluster, if any.
        """
        cluster = self._cluster if anywhere else None
        submit = cluster.submit if cluster else self._submit
        running: _Running = {}
        try:
            for number, task in sorted(enumerate(tasks), key=lambda pair: -pair[1].cost):
                running[submit(task.fill, stage.part(number))] = (task, stage.part(number))
            self._watch(stage.asset, running, cluster.describe if cluster else None)
        except BrokenProcessPool:
            raise ChildProcessError(_death(self._replace_pool(), _names(running))) from None
        except TimeoutError:
            self._replace_pool()  # or a task that hangs would hold up the next asset
            raise
        finally:
            for future in running:
                future.cancel()
            if cluster:
                cluster.cancel()
        errors = {part.number: future.exception() for future, (_, part) in running.items()}
        return {place: e for place, e in sorted(errors.items()) if isinstance(e, UserCodeError)}

    def close(self) -> None:
        """Stop the processes, even in the middle of a task."""
        self._lifeline.close()
        self._stop_pool()
        self._far_end.close()
        if self._cluster:
            self._cluster.close()

    def _submit(self, fill: Fill, part: Part) -> Future[None]:
        return self._pool.submit(_work, fill, part)

    def _new_pool(self) -> ProcessPoolExecutor:
        for name, value in _KEEP_FREED_MEMORY.items():
            os.environ.setdefault(name, value)
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._count, context, _start_worker, (self._far_end,))

    def _stop_pool(self) -> list[int | None]:
        """Returns the exit codes. SIGTERM is also how the pool ends the rest when one dies."""
        processes = list(self._pool._processes.values())
        for process in processes:
            process.terminate()
        self._pool.shutdown(cancel_futures=True)
        return [process.exitcode for process in processes]

    def _replace_pool(self) -> list[int | None]:
        exit_codes, self._pool = self._stop_pool(), self._new_pool()
        return exit_codes

    def _watch(self, asset: str, running: _Running, place: Callable[[], str] | None) -> None:
        total, patience = sum(task.cost for task, _ in running.values()), 60 * self.stall_minutes
        started = moved = time.monotonic()
        seen = [0.0] * len(running)
        unfinished = set(running)
        while True:
            _, unfinished = wait(unfinished, min(_REPORT_SECONDS, patience), FIRST_EXCEPTION)
            for future in (finished := running.keys() - unfinished):
                with suppress(UserCodeError):
                    future.result()
            if not unfinished:
                return
            shares = [1 if f in finished else _read_progress(p) for f, (_, p) in running.items()]
            done = sum(s * task.cost for s, (task, _) in zip(shares, running.values(), strict=True))
            now, note = time.monotonic(), ""
            if shares != seen:
                seen, moved = shares, now
            if now - moved >= min(_STILL_SECONDS, patience):
                awaited = _names({future: running[future] for future in unfinished})
                awaited += f" on {place()}" if place else ""
                if now - moved >= patience:
                    raise TimeoutError(
                        f"Nothing moved for {self.stall_minutes:g} minutes while waiting for "
                        f"{awaited}. If it is only slow, raise stall_minutes in settings.toml."
                    )
                note = f", waiting for {awaited}, with no progress for {_clock(now - moved)}"
            elif done > 0.02 * total:
                note = f", about {_clock((now - started) * (total / done - 1))} left"
            progress_log.info("%s: %d%%%s", asset, 100 * done / total, note)


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0))


def _names(running: _Running) -> str:
    """The tasks that are under way. On a cluster that is not known, so all are named."""
    unfinished = [pair for future, pair in running.items() if not _has_result(future)]
    begun = [(task, part) for task, part in unfinished if _progress_file(part).exists()]
    names = list(dict.fromkeys(task.name for task, _ in begun or unfinished))
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _has_result(future: Future[None]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None


def _death(exit_codes: Sequence[int | None], doing: str) -> str:
    code = next((c for c in exit_codes if c not in (None, -signal.SIGTERM)), -signal.SIGTERM)
    assert code is not None
    during = f" during {doing}" if doing else ""
    if code == -signal.SIGKILL:
        return (
            f"A worker process was killed{during}, most likely for lack of memory. Use a smaller "
            "profile, or fewer cores, as in `taskset -c 0 arenalab run`."
        )
    cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
    return f"A worker process died{during}: {cause}."


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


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

    progress(0, 1)
    fill(part, progress)


def _start_worker(lifeline: Connection) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    threading.Thread(target=exit_with_parent, daemon=True).start()

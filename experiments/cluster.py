"""Running tasks on a dask.distributed cluster, whose workers need not share our disk.

The scheduler unpickles whatever it is sent. So tasks and results pass through it as plain bytes,
and only the workers need ArenaLab.
"""

import pickle
import tempfile
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker
from distributed.client import ClosedClientError
from distributed.protocol.pickle import dumps

from arenalab._errors import InputError
from arenalab._files import replacing
from arenalab._provenance import package_version
from arenalab.sims.user_failures import UserCodeError
from arenalab.warehouse.writing.staging import Part, staged_files

_LOST = (OSError, ClosedClientError, CancelledError)
"""What a client raises once its scheduler is gone."""

_WAIT_SECONDS = 30
_TASKS_IN_FLIGHT = 256


class Cluster:
    """A connection to a scheduler. The scheduler gives a lost worker's tasks to the others."""

    def __init__(self, address: str) -> None:
        try:
            self._client: Any = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No dask scheduler answers at {address}: {error}") from None
        self._address = address
        self._remote: list[Any] = []
        self._threads = ThreadPoolExecutor(_TASKS_IN_FLIGHT)
        try:
            self._client.wait_for_workers(1, _WAIT_SECONDS)
        except TimeoutError:
            self.close()
            raise InputError(f"The cluster at {address} has no workers.") from None

    def submit(self, fill: Callable[..., None], part: Part) -> Future[None]:
        """Fill a part on a worker, and bring its files here."""
        return self._threads.submit(self._fetch, fill, part)

    def cancel(self) -> None:
        """Take back the tasks that are not done."""
        with suppress(*_LOST):
            self._client.cancel(list(self._remote))

    def describe(self) -> str:
        """The cluster as it is now, in words."""
        try:
            workers = len(self._client.nthreads())
        except _LOST:
            return f"the cluster at {self._address}, whose scheduler does not answer"
        count = "1 worker" if workers == 1 else f"{workers or 'no'} workers"
        return f"the cluster at {self._address}, which has {count}"

    def close(self) -> None:
        """Leave the cluster running, without our tasks."""
        self._client.close()
        self._threads.shutdown(cancel_futures=True)

    def _fetch(self, fill: Callable[..., None], part: Part) -> None:
        task = dumps(_Call(_fill_remotely, (package_version(), dumps((fill, part)))))
        try:
            files = pickle.loads(self._result(task))
        except KilledWorker:
            raise ChildProcessError(
                "Each worker that tried one of the tasks died, perhaps for lack of memory."
            ) from None
        except (ImportError, TypeError) as error:  # the task could not even be called
            raise InputError(f"{_wrong_package(package_version())} It said: {error}") from None
        except _LOST:
            raise ConnectionError(
                f"The dask scheduler at {self._address} went away during the run. "
                "Start it again, or run without the cluster."
            ) from None
        if isinstance(files, Exception):
            raise files
        for name, contents in files.items():
            with replacing(part.folder / name) as scratch:
                scratch.write_bytes(contents)

    def _result(self, task: bytes) -> Any:
        self._remote.append(remote := self._client.submit(pickle.loads, task, pure=False))
        try:
            return remote.result()
        finally:
            self._remote.remove(remote)


@dataclass(frozen=True)
class _Call:
    """Unpickling it makes the call, and gives the result."""

    function: Callable[..., bytes]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def _wrong_package(version: str) -> str:
    return f"A worker of the cluster does not have ArenaLab {version}. Install it on each."


def _fill_remotely(version: str, task: bytes) -> bytes:
    if version != package_version():  # its rows would be recorded as this version's
        return pickle.dumps(InputError(f"{_wrong_package(version)} It has {package_version()}."))
    return pickle.dumps(_files(task))


def _files(task: bytes) -> dict[str, bytes] | Exception:
    """A failure comes back as text, as dask never delivers one with a very deep traceback."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        try:
            fill, part = pickle.loads(task)
            fill(replace(part, folder=folder), lambda done, total: None)
        except UserCodeError as error:
            return UserCodeError(str(error))
        except InputError as error:
            return InputError(str(error))
        except OSError as error:
            return OSError(str(error))
        except Exception:
            return RuntimeError(f"A task failed on the cluster.\n{traceback.format_exc()}")
        return {
            path.relative_to(folder).as_posix(): path.read_bytes() for path in staged_files(folder)
        }

"""The rows of the table `runs`.

They are kept apart from the manifest, so that a run can say why it could not publish. The log only
grows: each line is an attempt's whole row, and its last line counts.
"""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from arenalab._files import locked, sync
from arenalab.warehouse.ledger.records import Attempt

LOG_NAME = "runs.jsonl"


def append(home: Path, attempt: Attempt) -> None:
    """Log the attempt's present state. It starts a new line, as a crash may have torn the last."""
    home.mkdir(parents=True, exist_ok=True)
    with (home / LOG_NAME).open("ab") as log:
        log.write(b"\n" + attempt.model_dump_json().encode())
    sync(home / LOG_NAME)


def attempts(home: Path) -> list[Attempt]:
    """Every attempt, oldest first. One whose process is gone is killed, though none logged that."""
    killed = {attempt.run_id: attempt for attempt in unlogged_kills(home)}
    return [killed.get(attempt.run_id, attempt) for attempt in _logged(home)]


def unlogged_kills(home: Path) -> list[Attempt]:
    """The attempts that the log calls running, and that are not."""
    gone = {a.run_id for a in _logged(home) if a.status == "running" and not _is_alive(home, a)}
    return [
        attempt.ended("killed", "Its process was killed, or the machine stopped.")
        for attempt in _logged(home)  # again, as one may have just ended in good order
        if attempt.run_id in gone and attempt.status == "running"
    ]


def log_state(home: Path) -> bytes:
    """Bytes that change whenever `attempts` does, and are far quicker to get."""
    return " ".join(attempt.run_id for attempt in unlogged_kills(home)).encode() + _read(home)


def running_folder(home: Path) -> Path:
    """Each living run holds the lock of a folder here that is named by its id."""
    return home / "running"


def _is_alive(home: Path, attempt: Attempt) -> bool:
    try:
        with suppress(FileNotFoundError), locked(running_folder(home) / attempt.run_id, wait=False):
            pass
    except BlockingIOError:
        return True
    return False


def _logged(home: Path) -> tuple[Attempt, ...]:
    return _parse(_read(home))


def _read(home: Path) -> bytes:
    path = home / LOG_NAME
    return path.read_bytes() if path.exists() else b""


@lru_cache(maxsize=1)
def _parse(log: bytes) -> tuple[Attempt, ...]:
    latest = {}
    for line in log.splitlines():
        with suppress(ValidationError):
            attempt = Attempt.model_validate_json(line)
            latest[attempt.run_id] = attempt
    return tuple(sorted(latest.values(), key=lambda attempt: attempt.started_at))

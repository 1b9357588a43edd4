"""The rows of the table `runs`.

Each is a file first, and the ledger only keeps a copy, so a run can say why it could not publish.
"""

from contextlib import suppress
from pathlib import Path

from arenalab._errors import InputError
from arenalab._files import is_locked
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.opening import open_ledger
from arenalab.warehouse.ledger.records import (
    RUNS_FOLDER,
    Attempt,
    is_intact,
    read_intact,
    sealed,
    stored_runs,
    write,
)


def append(home: Path, attempt: Attempt) -> None:
    """Record the attempt's present state."""
    ledger = _any_ledger(home)
    write(home / attempt.path, text := sealed(attempt))
    with suppress(OSError, InputError):
        ledger.rows("REPLACE INTO records VALUES (?, ?)", attempt.path, text)


def attempts(source: Path | Ledger) -> list[Attempt]:
    """A home's attempts, oldest first. One whose process is gone is killed, unless it said more."""
    logged, killed = _read(source)
    return sorted((logged | killed).values(), key=lambda attempt: attempt.started_at)


def unlogged_kills(home: Path) -> list[Attempt]:
    """The attempts that are recorded as running, and that are not."""
    return sorted(_read(home)[1].values(), key=lambda attempt: attempt.started_at)


def running_folder(home: Path) -> Path:
    """Each living run holds the lock of a folder here that is named by its id."""
    return home / "running"


def _read(source: Path | Ledger) -> tuple[dict[str, Attempt], dict[str, Attempt]]:
    """By path, the attempts as they are recorded, and those among them that were killed."""
    ledger = source if isinstance(source, Ledger) else _any_ledger(source)
    home, logged, killed = ledger.home, dict[str, Attempt](), {}
    with suppress(InputError):
        copies = ledger.records(RUNS_FOLDER).items()
        logged = {p: Attempt.model_validate_json(text) for p, text in copies if is_intact(text)}
    for path in {*stored_runs(home), *logged}:
        if path in logged and logged[path].status != "running":
            continue
        is_alive = is_locked(running_folder(home) / Path(path).stem)  # first, as it may be ending
        if text := read_intact(home / path):
            logged[path] = Attempt.model_validate_json(text)
        if path in logged and logged[path].status == "running" and not is_alive:
            killed[path] = logged[path].ended(
                "killed", "Its process was killed, or the machine stopped."
            )
    return logged, killed


def _any_ledger(home: Path) -> Ledger:
    with suppress(InputError):
        return open_ledger(home)
    return Ledger(home)

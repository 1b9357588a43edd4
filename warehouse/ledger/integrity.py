"""Telling whether a published file still holds the bytes that were written.

Most files are named by their digest. The others have theirs in the manifest: a log, whose two
files share the digest of both, and a scenario or a vocabulary, which is named by its id.
"""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from arenalab._errors import InputError
from arenalab.sims.spec import Term, Vocabulary

LOGS = ("episodes", "steps")
NAMED_BY_ID = ("scenarios", "vocabulary")

MISSING = "is missing"
ALTERED = "has changed since it was written"
UNREADABLE = "cannot be read"

Digests = Mapping[str, str]
"""By path from the home folder, the digest of each file whose name is not its digest."""


class DamageError(InputError):
    """Something in the home folder is not as it was written."""


def digest(*files: Path) -> str:
    """One short hash of the files' contents."""
    digests = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digests.update(hashlib.file_digest(file, "sha256").digest())
    return digests.hexdigest()[:16]


def table_of(file: str) -> str:
    """The table of a path of the form `data/<table>/<name>`."""
    return file.split("/")[1]


def log_file(file: str, table: str) -> str:
    """The `episodes` or the `steps` file of the log that this file is a part of."""
    return file.replace(f"/{table_of(file)}/", f"/{table}/")


def verify(home: Path, digests: Digests, files: Iterable[str]) -> None:
    """Refuse to go on unless every file is intact."""
    for file in files:
        if cause := damage(home, digests, file):
            raise DamageError(
                f"{home / file} {cause}. `arenalab doctor --repair` unpublishes what is damaged, "
                "and says what to run again."
            )


def damage(home: Path, digests: Digests, file: str) -> str | None:
    """What is wrong with the file, as words to follow its name, if anything is."""
    path = home / file
    try:
        if file not in digests and table_of(file) in (*LOGS, *NAMED_BY_ID):
            intact = _seems_intact(home, file)
        else:
            intact = digest(path) == digests.get(file, path.stem)
    except FileNotFoundError:
        return MISSING
    except OSError:
        return UNREADABLE
    return None if intact else ALTERED


def _seems_intact(home: Path, file: str) -> bool:
    """Judge a file for which format 1 of the manifest kept no digest."""
    path, table = home / file, table_of(file)
    path.stat()
    if table in NAMED_BY_ID:
        return _decodes(path) and _ids_in(path) == {path.stem}
    pair = [home / log_file(file, name) for name in LOGS]
    if not all(half.exists() for half in pair):
        return _decodes(path)
    # The name vouches for both files or for neither, unless just one is past reading.
    return digest(*pair) == path.stem or (_decodes(path) and not all(map(_decodes, pair)))


def _decodes(path: Path) -> bool:
    try:
        with pq.ParquetFile(path) as file:
            for rows in file.iter_batches():
                rows.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeError):
        return False
    return True


def _ids_in(path: Path) -> set[str]:
    """The id that the rows state, and the id that format 1 derived from their contents."""
    rows = pq.read_table(path, partitioning=None).to_pylist()
    try:
        if path.parent.name == "scenarios":
            (row,) = rows
            facts = [row[name] for name in ("game", "engine_version", "vocabulary_id", "settings")]
            return {row["scenario_id"], hashlib.sha256("\n".join(facts).encode()).hexdigest()[:16]}
        features, actions = (
            tuple(Term(row["name"]) for row in rows if row["kind"] == kind)
            for kind in ("feature", "action")
        )
        return {Vocabulary(features, actions).id, *(row["vocabulary_id"] for row in rows)}
    except (KeyError, TypeError, ValueError):
        return set()

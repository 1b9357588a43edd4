"""Telling whether a published file still holds the bytes that were written.

Most files are named by their digest. The others have theirs in the ledger: a log, whose two
files share the digest of both, and a scenario or a vocabulary, which is named by its id.
"""

import errno
import hashlib
import os
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from arenalab._errors import InputError
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.tables.schema import declarations

LOGS = ("episodes", "steps")
NAMED_BY_ID = ("scenarios", "vocabulary")

UNWRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOSPC, errno.EDQUOT)
"""The errors of a home that is read-only or full."""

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


def digest_with_footer(path: Path) -> str:
    """A Parquet file's digest, and after a dash that of its footer alone."""
    return f"{digest(path)}-{_footer_digest(path)}"


def has_intact_footer(home: Path, digests: Digests, file: str) -> bool:
    """Whether the file has a digest of its footer, and that still fits."""
    with suppress(OSError):
        return digests.get(file, "").endswith(f"-{_footer_digest(home / file)}")
    return False


def _footer_digest(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(-8, os.SEEK_END)
        file.seek(-8 - int.from_bytes(file.read(4), "little"), os.SEEK_END)
        return f"{zlib.crc32(file.read()):08x}"


def table_of(file: str) -> str:
    """The table of a path of the form `data/<table>/<name>`."""
    return file.split("/")[1]


def log_file(file: str, table: str) -> str:
    """The `episodes` or the `steps` file of the log that this file is a part of."""
    return file.replace(f"/{table_of(file)}/", f"/{table}/")


def stored_files(home: Path) -> set[str]:
    """The files of rows and models in `data/`. Other files and folders are left alone."""
    return {
        f"{DATA_FOLDER}/{table.name}/{name}"
        for table in declarations("tables")
        if (folder := home / DATA_FOLDER / table.name).is_dir()
        for name in os.listdir(folder)  # noqa: PTH208  # a year has too many for a Path each
        if name.endswith((".parquet", ".safetensors")) and not name.startswith(".")
    }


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
    try:
        intact = digest(home / file) == digests.get(file, Path(file).stem).partition("-")[0]
    except FileNotFoundError:
        return MISSING
    except OSError:
        return UNREADABLE
    return None if intact else ALTERED

"""The checksums of an export's files, in a list that `sha256sum --check` reads too."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from arenalab._errors import InputError

CHECKSUMS = "SHA256SUMS"


def write_checksums(folder: Path, names: Iterable[str]) -> None:
    """List these files of the folder, in the folder."""
    (folder / CHECKSUMS).write_bytes(b"".join(_line(folder / name) for name in names))


def verify_checksums(folder: Path, names: Iterable[str]) -> None:
    """Refuse a file that is not as it was written. Exports of ArenaLab 0.2 have no list."""
    if not (folder / CHECKSUMS).exists():
        return
    listed = (folder / CHECKSUMS).read_bytes().replace(b"\r\n", b"\n")
    for name in names:
        if not (folder / name).is_file() or _line(folder / name) not in listed:
            raise InputError(
                f"{folder / name} is missing or damaged: it does not match {CHECKSUMS}. Copy or "
                f"export the set again. If you changed it on purpose, delete {CHECKSUMS}."
            )


def _line(file: Path) -> bytes:
    with file.open("rb") as contents:
        return f"{hashlib.file_digest(contents, 'sha256').hexdigest()}  {file.name}\n".encode()

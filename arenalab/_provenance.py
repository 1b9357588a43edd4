"""Which code made a result: the package's version and commit, and a hash of the user's files."""

import hashlib
import subprocess
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

COMMIT_FILE = "COMMIT"
"""A build writes it into the package, as an installed copy has no repository to ask."""


@cache
def package_version() -> str:
    """The version of the installed distribution."""
    return metadata.version("arenalab")


@cache
def package_commit() -> str:
    """The commit, with `-dirty` if the checkout had changes. Empty if nothing records it."""
    package = Path(__file__).resolve().parent
    if (package / COMMIT_FILE).exists():
        return (package / COMMIT_FILE).read_text()
    git = ["git", "--git-dir=.git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(
            git, cwd=package.parent, capture_output=True, text=True, check=False
        ).stdout.strip()
    except OSError:
        return ""


def package() -> dict[str, str]:
    """Both, for a model's row. Its file lacks the commit, so equal weights keep their id."""
    return {"package_version": package_version(), "package_commit": package_commit()}


def source_hash(files: Iterable[str]) -> str | None:
    """A hash of what the files hold now, wherever they lie. None if one cannot be read."""
    try:
        digests = sorted(hashlib.sha256(Path(file).read_bytes()).digest() for file in files)
    except OSError:
        return None
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def is_edited(files: Iterable[str], recorded: str) -> bool:
    """Files that are gone, as when a home is copied to another machine, count as unchanged."""
    return source_hash(files) not in (recorded, None)

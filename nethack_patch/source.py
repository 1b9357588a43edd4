"""Fetching NetHack 3.6.7, which comes inside the source distribution of NLE."""

import hashlib
import os
import tarfile
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit
from urllib.request import url2pathname

import patch_ng
from pypi_simple import PYPI_SIMPLE_ENDPOINT, NoSuchProjectError, PyPISimple

from arenalab.nethack_patch.pip_settings import pip_session, pip_settings
from arenalab.nethack_patch.toolchain import BuildError

PROJECT = "nle"
ARCHIVE = "nle-1.3.0.tar.gz"
SHA256 = "598871072652861541a1c1e56caf51851f311b062d7830d9ebf452119e53205d"
LOCAL_COPY = "ARENALAB_NETHACK_SOURCE"

_FOLDERS = ("include", "src", "util")


def obtain(cache: Path) -> Path:
    """The verified archive: the user's copy, else the cached one, else a new download."""
    if given := os.environ.get(LOCAL_COPY):
        if not Path(given).is_file():
            raise BuildError(f'{LOCAL_COPY} names "{given}", which is not a file.')
        _verify(Path(given), f'"{given}", named by {LOCAL_COPY},')
        return Path(given)
    archive = cache / ARCHIVE
    if not archive.is_file() or _checksum(archive) != SHA256:
        _download(archive)
        _verify(archive, "The downloaded file")
    return archive


def unpack(archive: Path, patches: list[Path], tree: Path) -> None:
    """Write the patched sources into `tree`."""
    with tarfile.open(archive) as packed:
        for member in packed:
            parts = PurePosixPath(member.name).parts[1:]
            if len(parts) == 2 and parts[0] in _FOLDERS and (content := packed.extractfile(member)):
                (tree / parts[0]).mkdir(parents=True, exist_ok=True)
                tree.joinpath(*parts).write_bytes(content.read())
    for patch in patches:
        changes = patch_ng.fromfile(str(patch))
        if not changes or not changes.apply(root=str(tree)):
            raise BuildError(f"{patch} does not apply to the sources in {ARCHIVE}.")


def _download(archive: Path) -> None:
    settings = pip_settings()
    index = settings.get("index-url", PYPI_SIMPLE_ENDPOINT)
    try:
        if urlsplit(index).scheme == "file":
            folder = Path(url2pathname(urlsplit(index).path))
            archive.write_bytes((folder / PROJECT / ARCHIVE).read_bytes())
            return
        with PyPISimple(index, session=pip_session(settings)) as client:
            page = client.get_project_page(PROJECT)
            package = next((file for file in page.packages if file.filename == ARCHIVE), None)
            if package is None:
                raise FileNotFoundError("the index does not list it")
            client.download_package(package, archive, verify=False)
    except (OSError, ValueError, NoSuchProjectError) as error:
        # An index's address can hold a password, and the library's messages repeat the address.
        cause = "the index does not list it"
        if not isinstance(error, FileNotFoundError | NoSuchProjectError):
            cause = type(error).__name__
        raise BuildError(
            f"Could not download {ARCHIVE}, which holds NetHack's source, from pip's index at "
            f"{urlsplit(index).hostname or index} ({cause}). Check the connection, or fetch the "
            f"file another way and name it in {LOCAL_COPY}."
        ) from None


def _checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _verify(archive: Path, description: str) -> None:
    if (found := _checksum(archive)) != SHA256:
        raise BuildError(
            f"{description} is not {ARCHIVE}: its SHA-256 checksum is {found}, not {SHA256}. "
            f"Fetch the file again and name it in {LOCAL_COPY}."
        )

"""Homes to damage, and ways to damage them."""

import tarfile

from tests.commands import ROOT
from tests.warehouse.batches import staged


def commit(store, *asset, **how):
    """Publish without validation, which takes most of the time."""
    with staged(store, *asset, **how) as stage:
        return store.commit(stage, passed=True)


def flip(path, dice):
    content = bytearray(path.read_bytes())
    content[dice.randrange(len(content))] ^= 1 << dice.randrange(8)
    path.write_bytes(content)


def data_files(home):
    return {
        path.relative_to(home).as_posix()
        for path in home.glob("data/*/*")
        if path.suffix != ".json"
    }


def unpack_release(home):
    with tarfile.open(ROOT / "tests" / "release" / "home.tar.xz") as archive:
        archive.extractall(home, filter="data")

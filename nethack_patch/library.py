"""Where the built engine lies, and whether it is the one that these sources describe."""

import hashlib
from functools import cache
from pathlib import Path

from arenalab.nethack_patch.toolchain import BuildError

PACKAGE = Path(__file__).resolve().parent
BUILT = PACKAGE / "lib"

LIBRARY = "libarena.so"
DUNGEON_LIBRARY = "libdungeon.so"
FIGHTER_LIBRARY = "libfighter.so"
CATALOG = "catalog.json"
VERSION = "version.txt"
PRODUCTS = (LIBRARY, DUNGEON_LIBRARY, FIGHTER_LIBRARY, CATALOG, VERSION)


def source_version() -> str:
    """A hash of the patches and the C code."""
    digest = hashlib.sha256()
    for file in sorted([*PACKAGE.glob("patches/**/*.patch"), *PACKAGE.glob("*/*.[ch]")]):
        digest.update(file.name.encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()[:12]


@cache
def built_version() -> str:
    """The `source_version` that the engine was built from."""
    way_out = "Run `python -m arenalab.nethack_patch.build`."
    if not all((BUILT / name).is_file() for name in PRODUCTS):
        raise BuildError(f"The NetHack engine has not been built. {way_out}")
    version = (BUILT / VERSION).read_text()
    if (PACKAGE / "arena" / "arena.h").is_file() and version != source_version():
        raise BuildError(f"The NetHack engine was built from other sources. {way_out}")
    return version


def built(name: str) -> Path:
    """The path of one of the `PRODUCTS`."""
    built_version()
    return BUILT / name

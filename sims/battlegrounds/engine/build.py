"""Builds the engine: a plain C library, and the cffi module that describes it.

It needs a C compiler but no Python headers. `make engines` runs this module.
"""

import hashlib
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from arenalab._files import replacing
from arenalab.nethack_patch.toolchain import BuildError, find_compiler, run_tool

SOURCES = Path(__file__).parent / "csrc"
DEFAULT_DESTINATION = Path(__file__).parent / "lib"
LIBRARY = "libbattlegrounds.so"
DECLARATIONS = "declarations.py"
STAMP = "inputs.sha256"

FLAGS = ("-std=c11", "-O2", "-Wall", "-Wextra", "-fPIC", "-shared", "-fvisibility=hidden")


def build(destination: Path, extra_flags: Sequence[str] = ()) -> None:
    """Write the library and its declarations into `destination`, unless they are up to date."""
    fingerprint = _fingerprint(extra_flags)
    products = (LIBRARY, DECLARATIONS, STAMP)
    complete = all((destination / name).exists() for name in products)
    if complete and (destination / STAMP).read_text() == fingerprint:
        return
    # Replaced, not rewritten, so that a process that has the old library loaded is unharmed.
    with replacing(destination / LIBRARY) as library:
        _compile(library, extra_flags)
    with replacing(destination / DECLARATIONS) as module:
        _declare(module)
    (destination / STAMP).write_text(fingerprint)


def _fingerprint(extra_flags: Sequence[str]) -> str:
    digest = hashlib.sha256(" ".join(extra_flags).encode())
    for path in (Path(__file__), *sorted(SOURCES.rglob("*.[ch]"))):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def _compile(library: Path, extra_flags: Sequence[str]) -> None:
    sources = sorted(SOURCES.rglob("*.c"))
    command: list[str | Path] = [*find_compiler(), *FLAGS, "-I", SOURCES, *sources, "-o", library]
    try:
        run_tool([*command, "-lm", "-flto", *extra_flags])
    except BuildError:
        # Some linkers cannot optimise across files. A fault in the code fails again here.
        run_tool([*command, "-lm", *extra_flags])


def _declare(module: Path) -> None:
    """Parse the public headers now, so that loading the engine does not have to."""
    from cffi import FFI, recompiler

    texts: dict[Path, str] = {}

    def read(header: Path) -> None:
        text = header.read_text()
        for included in re.findall(r'^#include "(.+)"', text, flags=re.MULTILINE):
            read(header.parent / included)
        texts.setdefault(header, re.sub(r"^#.*", "", text, flags=re.MULTILINE))

    for header in sorted((SOURCES / "include").glob("*.h")):
        read(header)
    ffi = FFI()
    ffi.cdef("\n".join(texts.values()))
    recompiler.make_py_source(ffi, "declarations", str(module))


if __name__ == "__main__":
    try:
        build(DEFAULT_DESTINATION)
    except BuildError as error:
        sys.exit(str(error))

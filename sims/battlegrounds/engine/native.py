"""The C library. `ffi` and `lib` offer everything that `csrc/include/` declares."""

import os
import runpy
from pathlib import Path
from typing import Any

from arenalab.sims.battlegrounds.engine import build

CData = Any  # a cffi object


def _library_folder() -> Path:
    # The sanitizer test runs on a library that it built with other flags.
    if chosen := os.environ.get("ARENALAB_BATTLEGROUNDS_LIB"):
        return Path(chosen)
    # In a checkout the C code may have been edited. An installed library is always up to date.
    if build.SOURCES.is_dir():
        build.build(build.DEFAULT_DESTINATION)
    return build.DEFAULT_DESTINATION


_folder = _library_folder()
ffi: Any = runpy.run_path(str(_folder / build.DECLARATIONS))["ffi"]
lib: Any = ffi.dlopen(str(_folder / build.LIBRARY))


def constants(prefix: str) -> dict[str, int]:
    """The members of a C enum, in lower case and without their prefix."""
    names = (name for name in dir(lib) if name.startswith(prefix))
    return {name.removeprefix(prefix).lower(): getattr(lib, name) for name in names}

"""Builds NetHack and the arena into one library: `python -m arenalab.nethack_patch.build`."""

import hashlib
import os
import platform
import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from arenalab._files import locked, replacing
from arenalab.nethack_patch import source
from arenalab.nethack_patch.library import BUILT, CATALOG, LIBRARY, PACKAGE, VERSION, source_version
from arenalab.nethack_patch.toolchain import BuildError, find_compiler, run_tool

_ARENA = PACKAGE / "arena"

_DIALECT = ["-std=gnu99", "-DNOCLIPPING", "-DNOMAIL", "-DNOTPARMDECL"]
_CODE = [
    *_DIALECT,
    *("-O2", "-fPIC", "-fvisibility=hidden", "-fno-common", "-fno-strict-aliasing", "-fwrapv"),
    *("-fsigned-char", "-U_FORTIFY_SOURCE"),
]
_NETHACK = [*_CODE, "-w", "-Dmalloc=arena_malloc", "-Dfree=arena_free"]

_LEFT_OUT = {"nle", "nlernd", "isaac64"}
# Their variables are the same in every game, so they are never swapped: see arena/memory.c.
_SHARED = {
    *("botl", "drawing", "files", "monst", "o_init", "objects", "options", "rect", "role"),
    *("sp_lev", "windows"),
}


def build(destination: Path) -> None:
    """Write the library, its catalogue of monsters and items, and its version there."""
    compiler = find_compiler()
    identity = _digest(platform.machine(), *compiler, run_tool([*compiler, "--version"]))
    try:
        cache = _cache_folder()
        cache.mkdir(parents=True, exist_ok=True)
        with locked(cache):
            recipe = Path(__file__).read_bytes()
            product = cache / f"engine-{_digest(identity, source_version(), recipe)}"
            if not product.is_dir():
                with replacing(product) as draft:
                    draft.mkdir()
                    _make(_Compiler(compiler, identity, cache), cache, draft)
            for name in (LIBRARY, CATALOG, VERSION):
                # Replaced, not overwritten: a running worker may have the old library mapped.
                with replacing(destination / name) as draft:
                    shutil.copy(product / name, draft)
    except OSError as error:
        raise BuildError(
            f"The NetHack engine could not be written: {error}. ARENALAB_CACHE names the folder "
            "that it is built in."
        ) from None


class _Compiler:
    """Compiles each file once for its content, headers, flags and compiler."""

    def __init__(self, command: list[str], identity: str, cache: Path) -> None:
        self.command = command
        self._identity = identity
        self._folder = cache / "objects"
        self._folder.mkdir(exist_ok=True)

    def objects(
        self, files: Sequence[Path], flags: Sequence[str], includes: Sequence[Path]
    ) -> list[Path]:
        # date.h holds the time of the build, which only the game's #version command shows.
        headers = [h for f in includes for h in sorted(f.glob("*.h")) if h.name != "date.h"]
        setting = _digest(self._identity, *flags, *(header.read_bytes() for header in headers))
        command = [*self.command, *flags, *(f"-I{folder}" for folder in includes), "-c"]

        def compile_one(file: Path) -> Path:
            target = self._folder / f"{file.stem}-{_digest(setting, file.read_bytes())}.o"
            if not target.is_file():
                with replacing(target) as draft:
                    run_tool([*command, file.name, "-o", draft], file.parent)
            return target

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            return list(pool.map(compile_one, files))


def _make(compiler: _Compiler, cache: Path, product: Path) -> None:
    tree = _patched_tree(compiler.command, cache)
    includes = [tree / "include"]
    files = [file for file in sorted(tree.glob("src/*.c")) if file.stem not in _LEFT_OUT]
    game = compiler.objects([f for f in files if f.stem not in _SHARED], _NETHACK, includes)
    shared = compiler.objects([f for f in files if f.stem in _SHARED], _NETHACK, includes)

    def own(files: Sequence[Path], *flags: str) -> list[Path]:
        return compiler.objects(files, [*_CODE, *flags], [*includes, _ARENA])

    def marker(name: str) -> Path:
        return own([_ARENA / "marker.c"], f"-DMARKER={name}")[0]

    arena = [f for f in sorted(_ARENA.glob("*.c")) if f.stem not in ("marker", "catalog")]
    objects = [marker("game"), *game, marker("shared"), *shared, marker("host"), *own(arena)]
    run_tool([*compiler.command, "-shared", "-Wl,-z,defs", *objects, "-o", product / LIBRARY])

    lister = product / "catalog"
    run_tool([*compiler.command, *objects, *own([_ARENA / "catalog.c"]), "-o", lister])
    (product / CATALOG).write_text(run_tool([lister]))
    lister.unlink()
    (product / VERSION).write_text(source_version())


def _patched_tree(compiler: list[str], cache: Path) -> Path:
    patches = sorted(PACKAGE.glob("patches/*.patch"))
    tree = cache / f"source-{_digest(source.SHA256, *(p.read_bytes() for p in patches))}"
    if not tree.is_dir():
        with replacing(tree) as draft:
            source.unpack(source.obtain(cache), patches, draft)
            (draft / "dat").mkdir()
            parts = ["util/makedefs.c", "src/monst.c", "src/objects.c"]
            run_tool([*compiler, *_DIALECT, "-w", "-Iinclude", *parts, "-o", "makedefs"], draft)
            run_tool([draft / "makedefs", "-opv"], draft / "util")
    return tree


def _cache_folder() -> Path:
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("ARENALAB_CACHE") or user_cache / "arenalab").resolve() / "nethack"


def _digest(*parts: str | bytes) -> str:
    encoded = (part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()[:16]


if __name__ == "__main__":
    try:
        build(BUILT)
    except BuildError as error:
        sys.exit(str(error))

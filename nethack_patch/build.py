"""Builds NetHack into a library for each engine: `python -m arenalab.nethack_patch.build`."""

import hashlib
import os
import platform
import shutil
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from arenalab._files import locked, replacing
from arenalab.nethack_patch import library, source
from arenalab.nethack_patch.library import BUILT, PACKAGE, source_version
from arenalab.nethack_patch.toolchain import BuildError, find_compiler, run_tool

_HOST, _FIGHTER = PACKAGE / "host", PACKAGE / "fighter"

_DIALECT = ["-std=gnu99", "-DNOCLIPPING", "-DNOMAIL", "-DNOTPARMDECL"]
_CODE = [
    *_DIALECT,
    *("-O2", "-fPIC", "-fvisibility=hidden", "-fno-common", "-fno-strict-aliasing", "-fwrapv"),
    *("-fsigned-char", "-U_FORTIFY_SOURCE"),
]
_NETHACK = [*_CODE, "-w", "-Dmalloc=arena_malloc", "-Dfree=arena_free"]

_LEFT_OUT = {"nle", "nlernd", "isaac64"}
# Their variables are the same in every game, so they are never swapped: see host/memory.c.
_TABLES = {"botl", "drawing", "files", "monst", "options", "windows"}
_SHARED = {"arena": {*_TABLES, "o_init", "objects", "rect", "role", "sp_lev"}, "dungeon": _TABLES}
_SWAPPED = {"random", "state"}  # our own files whose variables belong to a game


def build(destination: Path) -> None:
    """Write the libraries, the catalogue of monsters and items, and their version there."""
    compiler = find_compiler()
    identity = _identity(compiler)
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
            for name in library.PRODUCTS:
                # Replaced, not overwritten: a running worker may have the old library mapped.
                with replacing(destination / name) as draft:
                    shutil.copy(product / name, draft)
    except OSError as error:
        raise BuildError(
            f"The NetHack engine could not be written: {error}. ARENALAB_CACHE names the folder "
            "that it is built in."
        ) from None


def build_dungeon_with(file: Path, stem: str, destination: Path) -> None:
    """Write a dungeon's library that has `file` in place of NetHack's own `src/{stem}.c`."""
    compiler, cache = find_compiler(), _cache_folder()
    cache.mkdir(parents=True, exist_ok=True)
    with locked(cache):
        dungeon = _Engine("dungeon", _Compiler(compiler, _identity(compiler), cache), cache)
        (old,), (new,) = dungeon.nethack([stem]), dungeon.own([file], *_NETHACK)
        objects = [new if other == old else other for other in dungeon.objects()]
        fighter = dungeon.own(_FIGHTER.glob("*.c"))
        run_tool([*compiler, "-shared", "-Wl,-z,defs", *objects, *fighter, "-o", destination])


def _identity(compiler: list[str]) -> str:
    return _digest(platform.machine(), *compiler, run_tool([*compiler, "--version"]))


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


class _Engine:
    """NetHack as one engine patches it, and the objects that make that engine's library."""

    def __init__(self, name: str, compiler: _Compiler, cache: Path) -> None:
        self._compiler, self._folder, self._shared = compiler, PACKAGE / name, _SHARED[name]
        self._tree = _patched_tree(compiler.command, cache, name)

    def nethack(self, stems: Iterable[str]) -> list[Path]:
        files = [self._tree / "src" / f"{stem}.c" for stem in sorted(stems)]
        return self._compiler.objects(files, _NETHACK, [self._tree / "include"])

    def own(self, files: Iterable[Path], *flags: str) -> list[Path]:
        includes = [self._tree / "include", _HOST, self._folder, _FIGHTER]
        return self._compiler.objects(sorted(files), [*_CODE, *flags], includes)

    def objects(self) -> list[Path]:
        """In the order that host/memory.c relies on."""
        game = {file.stem for file in self._tree.glob("src/*.c")} - _LEFT_OUT - self._shared
        ours = [*_HOST.glob("*.c"), *self._folder.glob("*.c")]
        return [
            *self._marker("game"),
            *self.nethack(game),
            *self.own(file for file in ours if file.stem in _SWAPPED),
            *self._marker("shared"),
            *self.nethack(self._shared),
            *self._marker("host"),
            *self.own(file for file in ours if file.stem not in {*_SWAPPED, "marker", "catalog"}),
        ]

    def _marker(self, name: str) -> list[Path]:
        return self.own([_HOST / "marker.c"], f"-DMARKER={name}")


def _make(compiler: _Compiler, cache: Path, product: Path) -> None:
    def link(name: str, *objects: Path) -> None:
        run_tool([*compiler.command, "-shared", "-Wl,-z,defs", *objects, "-o", product / name])

    arena, dungeon = _Engine("arena", compiler, cache), _Engine("dungeon", compiler, cache)
    objects, fighter = arena.objects(), dungeon.own(_FIGHTER.glob("*.c"))
    link(library.LIBRARY, *objects)
    link(library.DUNGEON_LIBRARY, *dungeon.objects(), *fighter)
    link(library.FIGHTER_LIBRARY, *fighter, *dungeon.nethack(["monst", "objects"]))

    lister = product / "catalog"
    catalog = arena.own([PACKAGE / "arena" / "catalog.c"])
    run_tool([*compiler.command, *objects, *catalog, "-o", lister])
    (product / library.CATALOG).write_text(run_tool([lister]))
    lister.unlink()
    (product / library.VERSION).write_text(source_version())


def _patched_tree(compiler: list[str], cache: Path, engine: str) -> Path:
    folders = PACKAGE / "patches", PACKAGE / "patches" / engine
    patches = [patch for folder in folders for patch in sorted(folder.glob("*.patch"))]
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

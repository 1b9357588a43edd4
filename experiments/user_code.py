"""A user's `module:callable`: importing it, and finding the files that it is made of."""

import ast
import importlib
import pkgutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import cache_from_source, find_spec, resolve_name
from pathlib import Path
from typing import Any, Self

from arenalab._errors import InputError
from arenalab._provenance import is_edited, source_hash
from arenalab.sims.user_failures import is_library, last_own_line
from arenalab.warehouse.store import Stage

_imported: dict[str, tuple[Mapping[str, str], str]] = {}
"""By each module that a profile named in this process: its `_sources`, and their hash back then."""


@dataclass(frozen=True)
class UserCode:
    """A callable as it was when the profile was read."""

    target: str
    folders: tuple[Path, ...]
    """Where it is also looked for. They are searched last, so they shadow no package."""
    files: tuple[str, ...]
    """Its module, and the user's modules that this imports, directly or not."""
    hash: str
    modules: tuple[str, ...]
    """The names that those files are imported by."""

    @classmethod
    def find(cls, target: str, folders: Sequence[Path]) -> Self:
        """Import it, and note what its files hold."""
        _, sources, digest = _import(target, folders)
        return cls(target, tuple(folders), tuple(sorted(sources.values())), digest, tuple(sources))

    def load(self) -> Callable[..., Any]:
        """The callable, in whichever process runs it. Other code than was recorded is refused."""
        found, _, digest = _import(self.target, self.folders)
        if digest != self.hash:
            raise InputError(
                f'"{self.target}" has changed since the run began, or differs on this worker. '
                "Run it again."
            )
        return found


def record(stage: Stage, policy: str, code: UserCode | None) -> None:
    """Make the code an input of the batch. A learner's variants may name several algorithms."""
    if code:
        stage.code_files[policy] = tuple(sorted({*stage.code_files.get(policy, ()), *code.files}))
        stage.user_code[policy] = source_hash(stage.code_files[policy]) or code.hash


def import_with_sources(target: str, folders: Sequence[Path]) -> tuple[Mapping[str, str], str]:
    """Import its module. Returns the user's files that this is made of, by name, and their hash."""
    sys.path += [str(folder) for folder in folders if str(folder) not in sys.path]
    module = target.partition(":")[0]
    _forget_edited()
    with _importing(target):
        if module not in _imported:
            importlib.invalidate_caches()
            for file in _sources(module).values():
                # Python misses an edit that keeps a file's size and falls in the same second.
                with suppress(OSError):
                    Path(cache_from_source(file)).unlink()
        importlib.import_module(module)
        if module not in _imported:
            files = _sources(module)  # again, as the module may have added to the path
            _imported[module] = files, source_hash(files.values()) or ""
    return _imported[module]


def _import(
    target: str, folders: Sequence[Path]
) -> tuple[Callable[..., Any], Mapping[str, str], str]:
    if ":" not in target:
        raise InputError(f'"{target}" is not of the form module:callable.')
    sources, digest = import_with_sources(target, folders)
    with _importing(target):
        found = pkgutil.resolve_name(target)
    if not callable(found):
        raise InputError(f'"{target}" is not a function or a class.')
    return found, sources, digest


@contextmanager
def _importing(name: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        place = "" if isinstance(error, SyntaxError) else last_own_line(error)
        cause = f"{type(error).__name__}: {error}{place}"
        raise InputError(f'"{name}" cannot be imported: {cause}') from error


def _forget_edited() -> None:
    """A process that outlives an edit, such as the UI's, must not go on with the old modules."""
    for module, (sources, digest) in list(_imported.items()):
        if is_edited(sources.values(), digest):
            del _imported[module]
            for name in sources:
                sys.modules.pop(name, None)


def _sources(module: str) -> dict[str, str]:
    """By module name, the files of the user's code that importing it can run.

    They are read from the import statements, so those inside functions count too.
    """
    found: dict[str, str] = {}
    own_package, waiting = module.partition(".")[0], [module]
    while waiting:
        for name, file in _locate(waiting.pop(), own_package):
            if name not in found:
                found[name] = str(file)
                package = name if file.stem == "__init__" else name.rpartition(".")[0]
                waiting += _imports(file, package) if file.suffix == ".py" else ()
    return found


def _locate(module: str, own_package: str) -> Iterator[tuple[str, Path]]:
    """The files of the module and of the packages above it. A library has none."""
    name, *parts = module.split(".")
    try:
        spec = None if name == "arenalab" else find_spec(name)
    except (ImportError, ValueError):
        return
    if spec is None:
        return
    file = Path(spec.origin) if spec.origin and spec.has_location else None
    folders = [Path(folder) for folder in spec.submodule_search_locations or ()]
    if name != own_package and any(map(is_library, [file] if file else folders)):
        return
    if file:
        yield name, file
    for part in parts:
        name, folders = f"{name}.{part}", [folder / part for folder in folders]
        files = [f for one in folders for f in (one / "__init__.py", one.with_suffix(".py"))]
        if file := next(filter(Path.is_file, files), None):
            yield name, file


def _imports(file: Path, package: str) -> Iterator[str]:
    """The names that may be modules: `from a import b` gives `a.b`, whatever `b` is."""
    with suppress(SyntaxError):  # Python says so itself, if the file is ever imported
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Import(names=names):
                    yield from (alias.name for alias in names)
                case ast.ImportFrom(module=module, names=names, level=level):
                    with suppress(ImportError):
                        base = resolve_name("." * level + (module or ""), package)
                        yield from (f"{base}.{alias.name}" for alias in names)
                case ast.Call(
                    func=ast.Attribute(attr="import_module") | ast.Name(id="import_module"),
                    args=[ast.Constant(value=str(name))],
                ):
                    yield name

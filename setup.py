"""Compiles the two engines into the package, with its commit. All else is in pyproject.toml."""

import importlib
import re
import runpy
import sys
from pathlib import Path
from types import ModuleType

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

ROOT = Path(__file__).resolve().parent
ENGINES = ("arenalab.sims.battlegrounds.engine", "arenalab.nethack_patch")


def record_commit(root: Path) -> None:
    """Write the commit into the copy of the package that is under `root`."""
    provenance = runpy.run_path(str(ROOT / "arenalab" / "_provenance.py"))
    (root / "arenalab" / provenance["COMMIT_FILE"]).write_text(provenance["package_commit"]())


class SourceWithCommit(sdist):
    """A wheel that is built from it has no repository to ask."""

    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        record_commit(Path(base_dir))


class BuildWithEngines(build_py):
    """Each engine's `build` module writes into the `lib` folder of its package."""

    def run(self) -> None:
        super().run()
        # The package without its `__init__`, which needs libraries that a build does not.
        sys.modules["arenalab"] = bare = ModuleType("arenalab")
        bare.__path__ = [str(ROOT / "arenalab")]
        from arenalab.nethack_patch.toolchain import BuildError

        root = ROOT if self.editable_mode else Path(self.build_lib).resolve()
        if not self.editable_mode:
            record_commit(root)
        try:
            for package in ENGINES:
                build = importlib.import_module(f"{package}.build").build
                build(root.joinpath(*package.split("."), "lib"))
        except BuildError as error:
            raise SystemExit(f"ArenaLab cannot be built. {error}") from None


class PlatformDistribution(Distribution):
    """The engines are machine code, though not Python extension modules."""

    def has_ext_modules(self) -> bool:
        return True


class AnyPythonWheel(bdist_wheel):
    """The engines do not link to Python, so one wheel serves every version.

    They link to the C library alone, and the tag names the newest glibc that they call on.
    """

    def get_tag(self) -> tuple[str, str, str]:
        platform = super().get_tag()[2]
        engines = Path(str(self.bdist_dir)).glob("arenalab/**/lib/*.so")
        needed = [n for file in engines for n in re.findall(rb"GLIBC_2\.(\d+)", file.read_bytes())]
        if needed and platform.startswith("linux_"):
            platform = f"manylinux_2_{max(map(int, needed))}{platform.removeprefix('linux')}"
        return "py3", "none", platform


setup(
    distclass=PlatformDistribution,
    cmdclass={
        "build_py": BuildWithEngines,
        "bdist_wheel": AnyPythonWheel,
        "sdist": SourceWithCommit,
    },
)

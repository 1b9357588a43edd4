"""Compiles the two engines into the package. All else is in pyproject.toml."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
ENGINES = ("arenalab.sims.battlegrounds.engine", "arenalab.nethack_patch")


class BuildWithEngines(build_py):
    """Each engine's `build` module writes into the `lib` folder of its package."""

    def run(self) -> None:
        super().run()
        # The package without its `__init__`, which needs libraries that a build does not.
        sys.modules["arenalab"] = bare = ModuleType("arenalab")
        bare.__path__ = [str(ROOT / "arenalab")]
        from arenalab.nethack_patch.toolchain import BuildError

        root = ROOT if self.editable_mode else Path(self.build_lib).resolve()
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
    """The engines do not link to Python, so one wheel serves every version."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    distclass=PlatformDistribution,
    cmdclass={"build_py": BuildWithEngines, "bdist_wheel": AnyPythonWheel},
)

"""Finding and running the C compiler. Standard library only, as it runs before installation."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path


class BuildError(Exception):
    """An engine could not be built. The message names the cause and the way out."""


def find_compiler() -> list[str]:
    """The command that runs the C compiler: `$CC`, or else the first usual name on the path."""
    if sys.platform != "linux":
        raise BuildError(
            f"The engines run on Linux only, and this is {sys.platform}. Use a container, or WSL."
        )
    chosen = shlex.split(os.environ.get("CC", ""))
    if chosen:
        if shutil.which(chosen[0]) is None:
            raise BuildError(f'CC names "{chosen[0]}", which is not a program on this machine.')
        return chosen
    for name in ("cc", "gcc", "clang"):
        if shutil.which(name):
            return [name]
    raise BuildError(
        "No C compiler was found (tried cc, gcc and clang). Install one, for example with "
        "`apt install build-essential`, or name yours in CC."
    )


def run_tool(command: Sequence[str | Path], cwd: Path | None = None) -> str:
    """Run one step of a build and return what it printed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BuildError(f"`{shlex.join(words)}` failed:\n{(done.stdout + done.stderr)[-4000:]}")
    return done.stdout

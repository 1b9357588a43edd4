"""Reducing a failure of the user's code to its cause, its file and its line."""

import inspect
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import arenalab._errors
from arenalab._errors import IllegalActionError, InputError

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


class UserCodeError(InputError):
    """The user's code failed. Whoever runs it puts the policy's name before the message."""

    def of(self, name: str) -> "UserCodeError":
        """The same error, with its name."""
        return type(self)(f"{name} {self}")


class IllegalChoiceError(UserCodeError, IllegalActionError):
    """The user's policy chose an action that is not legal."""


@contextmanager
def blaming(code: object) -> Iterator[None]:
    """Turn what this function or object raises into a `UserCodeError`."""
    try:
        yield
    except UserCodeError:
        raise
    except (Exception, SystemExit) as error:
        raise failure_of(code, error) from error


def failure_of(code: object, error: BaseException) -> UserCodeError:
    """The error, placed at the last line of the user's that it passed."""
    cause = f"raised {type(error).__name__}: {error}".removesuffix(": ")
    return UserCodeError(cause + (last_own_line(error, code) or definition(code)))


def last_own_line(error: BaseException, code: object = None) -> str:
    """As " (file, line N)", or nothing. `code`'s file is the user's even if it is installed."""
    own = getattr(_compiled(code), "co_filename", None)
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename == own or _is_users(frame.filename):
            return f" ({Path(frame.filename).name}, line {frame.lineno})"
    return ""


def definition(code: object) -> str:
    """Where the function starts that a call of `code` runs, as " (file, line N)", or nothing."""
    found = _compiled(code)
    return f" ({Path(found.co_filename).name}, line {found.co_firstlineno})" if found else ""


def called_function(code: Any) -> Any:
    """What a call of `code` runs. For a torch module, that is its `forward`."""
    if inspect.isroutine(code) or isinstance(code, partial) or not callable(code):
        return code
    is_module = hasattr(code, "forward") and "torch" in code.__call__.__module__
    return code.forward if is_module else code.__call__


def is_library(path: Path) -> bool:
    """Whether the file is Python's own, or of an installed package."""
    standard = (sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"))
    return not _LIBRARY_FOLDERS.isdisjoint(path.parts) or any(map(path.is_relative_to, standard))


def _compiled(code: Any) -> Any:
    code = code.func if isinstance(code, partial) else code
    function = code.__init__ if inspect.isclass(code) else called_function(code)
    return getattr(inspect.unwrap(function), "__code__", None)


def _is_users(file: str) -> bool:
    path, package = Path(file), Path(arenalab._errors.__file__).parent
    return path.suffix == ".py" and not (path.is_relative_to(package) or is_library(path))

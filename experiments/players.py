"""The kinds of `PolicyFactory`. Bind all arguments but the simulator with `functools.partial`."""

import pkgutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from arenalab.sims.battlegrounds.players.search import SearchSettings
from arenalab.sims.errors import InputError
from arenalab.sims.policies import exploring
from arenalab.sims.simulator import Policy, Simulator
from arenalab.sims.user_policies import adapt

EXPLORING = "exploring_"


def scripted(name: str, epsilon: float, simulator: Simulator) -> Policy:
    """One of the game's scripts. `exploring_<script>` acts at random a fraction `epsilon`."""
    policy = simulator.scripted_policy(name.removeprefix(EXPLORING))
    return exploring(policy, epsilon) if name.startswith(EXPLORING) else policy


def searching(settings: SearchSettings, simulator: Simulator) -> Policy:
    """A Battlegrounds search. Its engine is loaded only in the process that plays."""
    from arenalab.sims.battlegrounds.players.search.policy import SearchPolicy

    return SearchPolicy(settings, simulator)


def learned(model_file: bytes, simulator: Simulator) -> Policy:
    """A trained model. It travels as bytes, as a cluster's worker may not share our disk."""
    from arenalab.learning.model import Model

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        path.write_bytes(model_file)
        return Model.load(path).policy(simulator.spec)


def plugged_in(name: str, folders: Sequence[Path], simulator: Simulator) -> Policy:
    """A user's `module:callable`."""
    return adapt(find_callable(name, folders), simulator.spec)


def find_callable(name: str, folders: Sequence[Path]) -> Callable[..., Any]:
    """Import `module:callable`. `folders` are searched last, so they shadow no package."""
    if ":" not in name:
        raise InputError(f'"{name}" is not of the form module:callable.')
    sys.path += [str(folder) for folder in folders if str(folder) not in sys.path]
    try:
        found: Callable[..., Any] = pkgutil.resolve_name(name)
    except Exception as error:
        raise InputError(f'"{name}" cannot be imported: {type(error).__name__}: {error}') from error
    if not callable(found):
        raise InputError(f'"{name}" is not a function or a class.')
    return found

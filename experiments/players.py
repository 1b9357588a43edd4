"""The kinds of `PolicyFactory`. Bind all arguments but the simulator with `functools.partial`."""

import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arenalab._errors import InputError
from arenalab.experiments.user_code import UserCode
from arenalab.sims.battlegrounds.players.search import SearchSettings
from arenalab.sims.policies import exploring
from arenalab.sims.simulator import Policy, Simulator
from arenalab.sims.user_policies import adapt

EXPLORING = "exploring_"


class UserCodeError(InputError):
    """The user's code failed. The message goes on from the name of the policy."""


def scripted(name: str, epsilon: float, simulator: Simulator) -> Policy:
    """One of the game's scripts. `exploring_<script>` acts at random a fraction `epsilon`."""
    policy = simulator.scripted_policy(name.removeprefix(EXPLORING))
    return exploring(policy, epsilon) if name.startswith(EXPLORING) else policy


def searching(settings: SearchSettings, simulator: Simulator) -> Policy:
    """A Battlegrounds search. Its engine is loaded only in the process that plays."""
    from arenalab.sims.battlegrounds.players.search.policy import SearchPolicy

    return SearchPolicy(settings, simulator)


def learned(model_file: bytes, epsilon: float, simulator: Simulator) -> Policy:
    """A trained model, mapped by names onto this scenario if it was trained on another.

    It travels as bytes, as a cluster's worker may not share our disk.
    """
    from arenalab.learning.adaptation import adapt_model
    from arenalab.learning.model import Model

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        path.write_bytes(model_file)
        model = Model.load(path)
    if model.spec.vocabulary.id != simulator.spec.vocabulary.id:
        model = adapt_model(model, simulator.spec).model
    policy = model.policy(simulator.spec)
    return exploring(policy, epsilon) if epsilon else policy


def plugged_in(code: UserCode, simulator: Simulator) -> Policy:
    """A user's `module:callable`. What it raises comes out as a `UserCodeError`."""
    found, module = code.load(), code.target.partition(":")[0]
    with user_code(module):
        return user_code(module)(adapt(found, simulator.spec))


@contextmanager
def user_code(module: str) -> Iterator[None]:
    """Reduce a failure to its cause and its last line in the user's module."""
    try:
        yield
    except Exception as error:
        cause, own_file = f"{type(error).__name__}: {error}", sys.modules[module].__file__
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename == own_file:
                place = f"{Path(frame.filename).name}, line {frame.lineno}"
                raise UserCodeError(f"raised {cause} ({place})") from None
        raise UserCodeError(f"could not be used: {cause}") from None

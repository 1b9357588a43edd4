"""The kinds of `PolicyFactory`. Bind all arguments but the simulator with `functools.partial`."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from arenalab.experiments.own_models import trust
from arenalab.experiments.user_code import UserCode
from arenalab.sims.battlegrounds.players.search import SearchSettings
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


def learned(
    model_file: bytes, epsilon: float, named: Sequence[UserCode], simulator: Simulator
) -> Policy:
    """A trained model, mapped by names onto this scenario if it was trained on another.

    It travels as bytes, as a cluster's worker may not share our disk.
    """
    from arenalab.learning.adaptation import adapt_model
    from arenalab.learning.module_model import load_model

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        path.write_bytes(model_file)
        model = load_model(path, trust(named))
    if model.spec.vocabulary.id != simulator.spec.vocabulary.id:
        model = adapt_model(model, simulator.spec).model
    policy = model.policy(simulator.spec)
    return exploring(policy, epsilon) if epsilon else policy


def plugged_in(code: UserCode, simulator: Simulator) -> Policy:
    """A user's `module:callable`. Its failures come out as a `UserCodeError`."""
    return adapt(code.load(), simulator.spec)

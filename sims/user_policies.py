"""Running a policy that a user wrote against Gymnasium's observations."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from arenalab.sims.environments import as_dict
from arenalab.sims.simulator import Integers, Observations, Policy
from arenalab.sims.spec import Spec


def adapt(given: Callable[..., Any], spec: Spec) -> Policy:
    """`given` maps an observation to an action id. A class is first called with the spec.

    If it has a true `batched` attribute, it gets all running games in one call.
    """
    is_class = inspect.isclass(given)
    choose = given(spec) if is_class else given

    def act(observations: Observations) -> Integers:
        running = observations.running
        actions = np.full(len(running), -1)
        if getattr(choose, "batched", False):
            actions[running] = choose(as_dict(observations, running))
        else:
            slots = np.flatnonzero(running).tolist()
            actions[running] = [choose(as_dict(observations, slot)) for slot in slots]
        return actions

    return act

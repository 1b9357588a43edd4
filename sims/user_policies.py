"""Running a policy that a user wrote against Gymnasium's observations.

No episode may see what the policy remembers of another. A batched policy is told which game each
row is, and keeps them apart itself. An object is copied for each episode. A policy with `reset`,
or a function that could have a memory, may keep that anywhere, so it plays one episode at a time.
"""

import copy
import inspect
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.environments import as_dict
from arenalab.sims.policy_memory import is_memoryless, shared_parts
from arenalab.sims.simulator import Flags, Integers, Observations, Policy
from arenalab.sims.spec import Spec
from arenalab.sims.user_failures import (
    IllegalChoiceError,
    UserCodeError,
    blaming,
    called_function,
    definition,
    failure_of,
)

FACTS = ("games", "new", "last_action", "last_reward")
"""What a policy is told beside the observation, if it has a parameter of that name."""


def adapt(given: Callable[..., Any], spec: Spec) -> Policy:
    """`given` maps an observation to an action id. A class is first called with the spec."""
    with blaming(given):
        return _UserPolicy(given(spec) if isinstance(given, type) else given, spec)


def parameters_among(names: Collection[str], code: object) -> list[str]:
    """Those of the names that a call of `code` takes."""
    try:
        return [
            name for name in inspect.signature(called_function(code)).parameters if name in names
        ]
    except ValueError:  # written in C
        return []


def facts_of(observations: Observations, slots: Integers) -> dict[str, NDArray[Any]]:
    """The `FACTS` of these slots. Before its first action, a game's last is -1, and earned 0."""
    new = observations.t[slots] == 0
    actions, rewards = np.full(len(slots), -1), np.zeros(len(slots), np.float32)
    if observations.last_step:
        actions, rewards = observations.last_step[0][slots], observations.last_step[1][slots]
    last = np.where(new, -1, actions), np.where(new, np.float32(0), rewards)
    return dict(zip(FACTS, (slots.copy(), new, *last), strict=True))


def start_episodes(policy: Any, games: Integers) -> None:
    """Call its `reset`, if it has one and some games start."""
    if len(games) and callable(reset := getattr(policy, "reset", None)):
        with blaming(reset):
            reset(**dict.fromkeys(parameters_among(["games"], reset), games))


def resets_all(policy: Any) -> bool:
    """Whether it has a `reset` that cannot be told which games start."""
    reset = getattr(policy, "reset", None)
    return callable(reset) and not parameters_among(["games"], reset)


class _UserPolicy:
    def __init__(self, given: Any, spec: Spec) -> None:
        self._given = given
        self._spec, self._asked = spec, parameters_among(FACTS, given)
        self._batched = bool(getattr(given, "batched", False))
        self._copies: dict[int, Any] = {}
        self._shared: dict[int, object] | None = None
        if self._batched:
            self.plays_alone = resets_all(given)
        elif hasattr(given, "reset") or inspect.isfunction(given):
            self.plays_alone = hasattr(given, "reset") or not is_memoryless(given)
        else:
            self.plays_alone, self._shared = False, shared_parts(given)

    def __call__(self, observations: Observations) -> Integers:
        slots, actions = observations.running.nonzero()[0], np.full(len(observations.running), -1)
        if len(starting := slots[observations.t[slots] == 0]):
            self._start(starting)
        facts = facts_of(observations, slots) if self._asked else {}
        if self._batched:
            told = {name: facts[name] for name in self._asked}
            actions[slots] = self._ask(self._given, observations, observations.running, told)
        for row, slot in enumerate(() if self._batched else slots.tolist()):
            told = {name: facts[name][row].item() for name in self._asked}
            own = self._copies.get(slot, self._given)
            actions[slot : slot + 1] = self._ask(own, observations, slot, told)
        self._check_legal(observations, slots, actions[slots])
        return actions

    def _start(self, slots: Integers) -> None:
        start_episodes(self._given, slots)
        if self._shared is not None:
            with blaming(self._given):
                for slot in slots.tolist():
                    self._copies[slot] = copy.deepcopy(self._given, dict(self._shared))

    def _ask(self, policy: Any, seen: Observations, rows: int | Flags, told: dict[str, Any]) -> Any:
        try:
            returned = policy(as_dict(seen, rows), **told)
        except (Exception, SystemExit) as error:
            raise failure_of(self._given, error) from error
        return self._as_actions(returned, 1 if isinstance(rows, int) else int(rows.sum()))

    def _as_actions(self, returned: Any, count: int) -> Any:
        if type(returned) is int and count == 1 and abs(returned) < 2**62:
            return returned
        try:
            actions = np.asarray(returned)
        except (ValueError, TypeError, RuntimeError):
            actions = np.asarray(None)
        if actions.size == count and actions.dtype.kind in "iu":
            return actions.reshape(count)
        what = f"{returned!r:.60}"
        if actions.ndim:
            what = f"{actions.dtype} values of shape {actions.shape}"
        wanted = f"an action id for each of {count} games" if self._batched else "one action id"
        raise UserCodeError(f"returned {what}, and must return {wanted}{definition(self._given)}")

    def _check_legal(self, seen: Observations, slots: Integers, actions: Integers) -> None:
        allowed = (seen.legal[slots] == actions[:, None]).any(axis=1) & (actions >= 0)
        if not allowed.all():
            slot, action = slots[allowed.argmin()], int(actions[allowed.argmin()])
            known = self._spec.vocabulary.actions
            name = f' ("{known[action].name}")' if 0 <= action < len(known) else ""
            raise IllegalChoiceError(
                f"chose action {action}{name}, which is not legal at step {seen.t[slot]} of the "
                f"{self._spec.scenario} episode with seed {seen._seeds[slot]}. An action is one "
                f"of the ids in `legal`, not a place in it{definition(self._given)}"
            )

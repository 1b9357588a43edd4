"""A batch of games, and the rules of stepping them that are the same for every game."""

import hashlib
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from arenalab.sims.errors import IllegalActionError, InputError
from arenalab.sims.seeds import mix
from arenalab.sims.settings import Settings
from arenalab.sims.spec import Spec

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

ENGINE_ERROR = "engine_error"
"""The outcome of an episode that its engine lost. It is logged, and never counted as a result."""

_POLICY_SALT = 0x706F6C696379
_SNAPSHOT_HEAD = struct.Struct("<16sqq")


@dataclass(frozen=True)
class Observations:
    """What the players of a batch see, a row for each slot. The arrays are never changed."""

    features: NDArray[np.int32]
    """Feature ids. An entry whose value is 0 is padding, wherever it stands."""
    values: NDArray[np.float32]
    """The value of each feature, between -1 and 1."""
    legal: NDArray[np.int32]
    """Legal action ids from the front, padded with -1. Empty once the episode has terminated."""
    t: Integers
    """Actions taken so far in the episode."""
    dice: NDArray[np.uint64]
    """Random bits for the policy's own choices, independent of the game's random numbers.

    They depend on the seed and `t` alone, so a policy that draws from them with
    `seeds.uniform(dice, salt)` plays the same at any batch size.
    """
    running: Flags
    """Whether the slot awaits an action. Actions for other slots are ignored."""


Policy = Callable[[Observations], Integers]
"""Chooses an action id for every slot."""


class EncodedObservations(NamedTuple):
    """The `features`, `values` and `legal` of some slots, as a game encodes them."""

    features: NDArray[np.int32]
    values: NDArray[np.float32]
    legal: NDArray[np.int32]


class Effect(NamedTuple):
    """What actions did in some slots."""

    encoded: EncodedObservations
    rewards: NDArray[np.float32]
    terminated: Flags
    failed: Flags
    """The engine lost the game."""


@dataclass(frozen=True)
class Step:
    """The result of one action in every running slot."""

    observations: Observations
    """For an episode that has just ended, its true last observation."""
    rewards: NDArray[np.float32]
    terminated: Flags
    truncated: Flags
    """Ended by the cap on actions or by a failure. Never together with `terminated`."""
    failed: Flags
    illegal: Flags


@dataclass(frozen=True)
class Ending:
    """How an episode ended."""

    opponent: str
    outcome: str
    details: Mapping[str, Any]
    """Facts for analysts, in the game's words. Stored as JSON."""


class Scenario(Settings):
    """The settings of one way to play a game. With a seed they determine an episode."""

    game: ClassVar[str]

    name: str = Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")
    """The value of the `scenario` column in every table."""

    @abstractmethod
    def open(self, size: int) -> "Simulator":
        """Start `size` empty slots."""


class Simulator(ABC):
    """Slots that each hold one game. A game supplies the abstract methods."""

    screen = 80, 40
    """The columns and rows of a picture of `render`'s text."""

    def __init__(self, scenario: Scenario, spec: Spec, size: int) -> None:
        if size < 1:
            raise InputError(f"A batch needs at least one game, not {size}.")
        self.scenario = scenario
        self.spec = spec
        self.size = size
        self.seeds = np.zeros(size, np.int64)
        self.observations = Observations(
            features=np.zeros((size, spec.max_features), np.int32),
            values=np.zeros((size, spec.max_features), np.float32),
            legal=np.full((size, spec.max_legal), -1, np.int32),
            t=np.zeros(size, np.int64),
            dice=np.zeros(size, np.uint64),
            running=np.zeros(size, np.bool_),
        )

    @cached_property
    def scenario_id(self) -> str:
        """A hash of all that, with a seed and the actions, determines an episode's record."""
        spec = self.spec
        facts = (
            spec.game,
            spec.engine_version,
            spec.vocabulary.id,
            self.scenario.model_dump_json(),
        )
        return hashlib.sha256("\n".join(facts).encode()).hexdigest()[:16]

    def reset(self, slots: ArrayLike, seeds: ArrayLike) -> Observations:
        """Start a new episode in each of these slots."""
        chosen = np.asarray(slots, np.int64)
        try:
            self.seeds[chosen] = np.asarray(seeds).tolist()
        except OverflowError:
            raise InputError("A seed must be below 2**63.") from None
        return self._set_running(chosen, self._start(chosen, self.seeds[chosen]), t=0)

    def step(self, actions: ArrayLike, *, strict: bool = True) -> Step:
        """Take one action in every running slot.

        An illegal action raises before anything happens if `strict`. Otherwise it changes
        nothing, earns 0 and counts toward the cap.
        """
        before = self.observations
        chosen = np.asarray(actions, np.int64)
        allowed = (before.legal == chosen[:, None]).any(axis=1) & (chosen >= 0)
        illegal = before.running & ~allowed
        if strict and illegal.any():
            raise self._illegal_action_error(int(illegal.argmax()), chosen)

        rewards = np.zeros(self.size, np.float32)
        terminated, failed = np.zeros((2, self.size), np.bool_)
        after = before
        slots = np.flatnonzero(before.running & allowed)
        if len(slots):
            effect = self._advance(slots, chosen[slots])
            rewards[slots] = effect.rewards
            failed[slots] = effect.failed
            terminated[slots] = effect.terminated & ~effect.failed
            after = self._with_rows(slots, effect.encoded)
            after.legal[terminated] = -1
        t = before.t + before.running
        truncated = before.running & ~terminated & (failed | (t >= self.spec.max_steps))
        running = before.running & ~terminated & ~truncated
        self.observations = replace(after, t=t, dice=self._dice(t), running=running)
        return Step(self.observations, rewards, terminated, truncated, failed, illegal)

    def snapshot(self, slot: int) -> bytes:
        """A running game, random generators included, for `restore`."""
        if not self.observations.running[slot]:
            raise InputError("Only a running episode can be copied: reset first.")
        head = _SNAPSHOT_HEAD.pack(
            self.scenario_id.encode(), self.seeds[slot], self.observations.t[slot]
        )
        return head + self._save(slot)

    def restore(self, slot: int, snapshot: bytes) -> Observations:
        """Put a copy of a game into a slot."""
        if not snapshot.startswith(self.scenario_id.encode()):
            raise InputError("This is not a copy of an episode of this scenario and engine.")
        _, seed, t = _SNAPSHOT_HEAD.unpack_from(snapshot)
        encoded = self._load(slot, snapshot[_SNAPSHOT_HEAD.size :])
        self.seeds[slot] = seed
        return self._set_running(np.array([slot]), encoded, t)

    def screen_text(self, slot: int) -> str:
        """`render`'s text, laid out so that it holds still from one picture to the next."""
        return self.render(slot)

    def opponent_of(self, seed: int) -> str | None:
        """Whom this seed's episode is played against, in a game where the seed decides that."""
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def ending(self, slot: int) -> Ending:
        """How the slot's episode ended. Valid from its last step until its next reset."""

    @abstractmethod
    def render(self, slot: int) -> str:
        """What the player sees, as text."""

    @abstractmethod
    def scripted_policy(self, name: str) -> Policy:
        """The game's scripted player of this name, bound to these slots, or an `InputError`."""

    @abstractmethod
    def close(self) -> None:
        """Release the engine. Closing twice is harmless."""

    @abstractmethod
    def _start(self, slots: Integers, seeds: Integers) -> EncodedObservations:
        """Set up new games, each with at least one legal action."""

    @abstractmethod
    def _advance(self, slots: Integers, actions: Integers) -> Effect:
        """Take one legal action in each of these slots."""

    @abstractmethod
    def _save(self, slot: int) -> bytes:
        """Everything that `_load` needs, in this simulator or another of the same scenario."""

    @abstractmethod
    def _load(self, slot: int, saved: bytes) -> EncodedObservations:
        """Undo `_save`, and return the one row that the player then sees."""

    def _set_running(self, slots: Integers, encoded: EncodedObservations, t: int) -> Observations:
        times, running = self.observations.t.copy(), self.observations.running.copy()
        times[slots], running[slots] = t, True
        seen = self._with_rows(slots, encoded)
        self.observations = replace(seen, t=times, dice=self._dice(times), running=running)
        return self.observations

    def _with_rows(self, slots: Integers, encoded: EncodedObservations) -> Observations:
        old = self.observations
        features, values, legal = old.features.copy(), old.values.copy(), old.legal.copy()
        features[slots], values[slots], legal[slots] = encoded
        return replace(old, features=features, values=values, legal=legal)

    def _dice(self, t: Integers) -> NDArray[np.uint64]:
        return mix(self.seeds, t + _POLICY_SALT)

    def _illegal_action_error(self, slot: int, actions: Integers) -> IllegalActionError:
        known, action = self.spec.vocabulary.actions, int(actions[slot])
        name = f' ("{known[action].name}")' if 0 <= action < len(known) else ""
        return IllegalActionError(
            f"Action {action}{name} is not legal at step {self.observations.t[slot]} of the "
            f"{self.spec.scenario} episode with seed {self.seeds[slot]}."
        )

"""A batch of games, and the rules of stepping them that are the same for every game."""

import hashlib
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from arenalab._errors import IllegalActionError, InputError
from arenalab._settings import Settings
from arenalab.sims.measures import MEAN_RETURN, Measure
from arenalab.sims.seeds import mix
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
    running: Flags
    """Whether the slot awaits an action. Actions for other slots are ignored."""
    _seeds: Integers
    last_step: tuple[Integers, NDArray[np.float32]] | None = None
    """Each slot's last action and its reward, where `t` is above 0. Only `play` fills it in."""

    @cached_property
    def dice(self) -> NDArray[np.uint64]:
        """Random bits for the policy's own choices, independent of the game's random numbers.

        They depend on the seed and `t` alone, so a policy that draws from them with
        `seeds.uniform(dice, salt)` plays the same at any batch size.
        """
        return mix(self._seeds, self.t + _POLICY_SALT)


Policy = Callable[[Observations], Integers]
"""Chooses an action id for every slot. One with a true `plays_alone` is given a single slot."""


class EncodedObservations(NamedTuple):
    """The `features`, `values` and `legal` of some slots, as a game encodes them.

    The arrays are new, and the game does not write to them again.
    """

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


SingleEffect = tuple[EncodedObservations, float, bool, bool]
"""An `Effect` in one slot, with plain numbers in place of arrays."""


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


class SingleStep(NamedTuple):
    """The result of an action in a batch of one game."""

    reward: float
    terminated: bool
    truncated: bool
    illegal: bool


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
    measure: ClassVar[Measure] = MEAN_RETURN
    """What a policy's score is here."""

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
            running=np.zeros(size, np.bool_),
            _seeds=self.seeds.copy(),
        )
        self._every_slot = np.arange(size)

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
        acting = before.running & (before.legal == chosen[:, None]).any(axis=1) & (chosen >= 0)
        illegal = before.running ^ acting
        slots = acting.nonzero()[0]
        if len(slots) == self.size:
            shown, rewards, over, failed = self._advance(slots, chosen[slots])
        elif strict and illegal.any():
            slot = int(illegal.argmax())
            raise self._illegal_action_error(slot, int(chosen[slot]))
        else:
            shown, rewards, over, failed = self._advance_some(slots, chosen[slots])

        terminated = over & ~failed
        shown.legal[terminated] = -1
        t = before.t + before.running
        unfinished = before.running ^ terminated
        truncated = unfinished & (failed | (t >= self.spec.max_steps))
        self.observations = Observations(*shown, t, unfinished ^ truncated, before._seeds)
        return Step(self.observations, rewards, terminated, truncated, failed, illegal)

    def step_one(self, action: int, *, strict: bool = True) -> SingleStep:
        """`step` for a batch of one running game, on which numpy's calls would take longest."""
        before = self.observations
        illegal = action < 0 or action not in before.legal.tolist()[0]
        if not illegal:
            shown, reward, over, failed = self._advance_one(action)
        elif strict:
            raise self._illegal_action_error(0, action)
        else:
            shown, reward, over, failed = self._shown_now(), 0.0, False, False

        if terminated := over and not failed:
            shown.legal[0] = -1
        t = before.t.item() + 1
        truncated = not terminated and (failed or t >= self.spec.max_steps)
        running = np.array([not (terminated or truncated)])
        self.observations = Observations(*shown, np.array([t]), running, before._seeds)
        return SingleStep(reward, terminated, truncated, illegal)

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

    def _advance_one(self, action: int) -> SingleEffect:
        """`_advance` in a batch of one. A game may have a quicker way."""
        encoded, rewards, over, failed = self._advance(self._every_slot, np.array([action]))
        return encoded, rewards.item(), over.item(), failed.item()

    def _advance_some(self, slots: Integers, actions: Integers) -> Effect:
        """As `_advance`, but with a row for every slot. Nothing happens in the others."""
        shown, rewards = self._shown_now(), np.zeros(self.size, np.float32)
        over, failed = np.zeros((2, self.size), np.bool_)
        if len(slots):
            encoded, rewards[slots], over[slots], failed[slots] = self._advance(slots, actions)
            shown.features[slots], shown.values[slots], shown.legal[slots] = encoded
        return Effect(shown, rewards, over, failed)

    def _set_running(self, slots: Integers, encoded: EncodedObservations, t: int) -> Observations:
        times, running = self.observations.t.copy(), self.observations.running.copy()
        times[slots], running[slots] = t, True
        shown = self._shown_now()
        shown.features[slots], shown.values[slots], shown.legal[slots] = encoded
        self.observations = Observations(*shown, times, running, self.seeds.copy())
        return self.observations

    def _shown_now(self) -> EncodedObservations:
        """Copies, to write the next observations into."""
        now = self.observations
        return EncodedObservations(now.features.copy(), now.values.copy(), now.legal.copy())

    def _illegal_action_error(self, slot: int, action: int) -> IllegalActionError:
        known = self.spec.vocabulary.actions
        name = f' ("{known[action].name}")' if 0 <= action < len(known) else ""
        return IllegalActionError(
            f"Action {action}{name} is not legal at step {self.observations.t[slot]} of the "
            f"{self.spec.scenario} episode with seed {self.seeds[slot]}."
        )

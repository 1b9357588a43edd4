"""Observations linked into episodes, from which both kinds of learner draw their batches."""

import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.simulator import Flags, Integers, Observations, Step
from arenalab.sims.spec import Spec

ObservationArrays = tuple[NDArray[np.integer], NDArray[np.floating], NDArray[np.integer]]
"""The `features`, `values` and `legal` of some observations."""


class Batch(NamedTuple):
    """Stretches of up to n actions. Those that run into the end of an episode are shorter."""

    observations: ObservationArrays
    choices: Integers
    """The place of the first action in its `legal` list."""
    returns: NDArray[np.float32]
    """The discounted sum of the rewards."""
    lengths: Integers
    next_observations: ObservationArrays
    next_choices: Integers
    terminated: Flags
    """Nothing follows `next_observations`. After a timeout something would, so its value counts."""


class Transitions:
    """A table with a row for each observation, in the smallest types that hold a scenario's."""

    def __init__(self, spec: Spec, rows: int) -> None:
        terms = max(len(spec.vocabulary.features), len(spec.vocabulary.actions))
        ids = np.int16 if terms <= np.iinfo(np.int16).max else np.int32
        self.features: NDArray[np.integer] = np.zeros((rows, spec.max_features), ids)
        self.values = np.zeros((rows, spec.max_features), np.float16)
        self.legal: NDArray[np.integer] = np.zeros((rows, spec.max_legal), ids)
        self.choices = np.zeros(rows, np.int64)
        self.rewards = np.zeros(rows, np.float32)
        self.terminated = np.zeros(rows, np.bool_)
        self.following = np.full(rows, -1, np.int64)
        """The row that the action led to, or -1 where none was taken."""
        self.explored = np.zeros(rows, np.bool_)
        """The action was a random one, so what followed says nothing of the actions before it."""
        self.filled = 0

    def observations_at(self, rows: Integers) -> ObservationArrays:
        """The observations in these rows."""
        return self.features.take(rows, 0), self.values.take(rows, 0), self.legal.take(rows, 0)

    def checksum(self) -> list[int]:
        """For a checkpoint's identity."""
        columns = self.features, self.values, self.legal, self.choices, self.rewards
        return [zlib.crc32(column.data) for column in (*columns, self.terminated)]

    def sample_observations(
        self, rng: np.random.Generator
    ) -> tuple[NDArray[np.integer], NDArray[np.floating]]:
        """The features and values of enough random rows to tell their means and spreads."""
        features, values, _ = self.observations_at(rng.integers(self.filled, size=10_000))
        return features, values

    def sample(self, rng: np.random.Generator, size: int, n_steps: int, discount: float) -> Batch:
        """Draw uniformly from the rows that have an action. There must be one."""
        starts = np.zeros(0, np.int64)
        while len(starts) < size:
            drawn = rng.integers(self.filled, size=2 * size)
            starts = np.concatenate([starts, drawn[self.following[drawn] >= 0]])[:size]
        ends = starts
        returns, lengths = np.zeros(size, np.float32), np.zeros(size, np.int64)
        for step in range(n_steps):
            following = self.following[ends]
            goes_on = (following >= 0) & ~(self.explored[ends] & (step > 0))
            returns += discount**step * self.rewards[ends] * goes_on
            lengths += goes_on
            ends = np.where(goes_on, following, ends)
        return Batch(
            observations=self.observations_at(starts),
            choices=self.choices[starts],
            returns=returns,
            lengths=lengths,
            next_observations=self.observations_at(ends),
            next_choices=self.choices[ends],
            terminated=self.terminated[ends],
        )


class Replay(Transitions):
    """The most recent observations of a batch of games.

    Links point to later rows and the oldest row is overwritten first, so none ever dangles.
    """

    def __init__(self, spec: Spec, capacity: int, slots: int) -> None:
        # One step writes up to two rows a slot, which must not land on those of the step before.
        super().__init__(spec, max(capacity, 4 * slots))
        self._latest = np.zeros(slots, np.int64)
        self._written = 0

    def add(self, before: Observations, actions: Integers, step: Step, explored: Flags) -> None:
        """Keep a step, except where the engine failed: that says nothing about the action."""
        fresh = np.flatnonzero(before.running & (before.t == 0))
        self._latest[fresh] = self._write(before, fresh)
        slots = np.flatnonzero(before.running & ~step.failed)
        rows, following = self._latest[slots], self._write(step.observations, slots)
        self.choices[rows] = (before.legal[slots] == actions[slots, None]).argmax(axis=1)
        self.rewards[rows] = step.rewards[slots]
        self.following[rows], self.explored[rows] = following, explored[slots]
        self.terminated[following] = step.terminated[slots]
        self._latest[slots] = following

    def extend(self, logged: Transitions) -> None:
        """Keep whole episodes that were played earlier. Call it before the first `add`."""
        capacity = len(self.following)
        kept = slice(max(logged.filled - capacity, 0), logged.filled)
        rows = (self._written + np.arange(kept.stop - kept.start)) % capacity
        for column in ("features", "values", "legal", "choices", "rewards", "terminated"):
            getattr(self, column)[rows] = getattr(logged, column)[kept]
        self.following[rows] = np.where(logged.following[kept] < 0, -1, (rows + 1) % capacity)
        self._written += len(rows)
        self.filled = min(self._written, capacity)

    def _write(self, observations: Observations, slots: Integers) -> Integers:
        capacity = len(self.following)
        rows = (self._written + np.arange(len(slots))) % capacity
        self.features[rows] = observations.features[slots]
        self.values[rows] = observations.values[slots]
        self.legal[rows] = observations.legal[slots]
        self.following[rows], self.terminated[rows] = -1, False
        self._written += len(slots)
        self.filled = min(self._written, capacity)
        return rows

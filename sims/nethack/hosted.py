"""What the simulators of both engines share: a worker that hosts their games, and may be lost."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from arenalab._errors import InputError, did_you_mean
from arenalab.sims.nethack.engine import Engine, WorkerLostError
from arenalab.sims.nethack.wire import Records, Request, Status
from arenalab.sims.policies import random_policy
from arenalab.sims.simulator import (
    ENGINE_ERROR,
    EncodedObservations,
    Integers,
    Policy,
    Scenario,
    Simulator,
)
from arenalab.sims.spec import Spec

MAX_SLOTS = 32_767

OUTCOMES: dict[int, str] = {
    Status.RUNNING: "timeout",
    Status.WON: "win",
    Status.SLAIN: "death",
    Status.FLED: "escaped",
    Status.FAILED: ENGINE_ERROR,
}
# Plain numbers, with which numpy compares several times faster than with members of an enum.
RUNNING, FAILED = Status.RUNNING.value, Status.FAILED.value


class HostedSimulator(Simulator):
    """Fights that the worker loses end as `engine_error`, and a new worker takes its place."""

    scripts: ClassVar[tuple[str, ...]]
    """The names of its scripted policies, beside `random`."""

    def __init__(
        self,
        scenario: Scenario,
        spec: Spec,
        size: int,
        library: str,
        rules: Records,
        view: np.dtype[Any],
    ) -> None:
        if size > MAX_SLOTS:
            raise InputError(f"A batch holds {MAX_SLOTS} NetHack games at most, not {size}.")
        super().__init__(scenario, spec, size)
        self.views: Records = np.zeros(size, view)
        """What the engine last told of each slot. Every step writes over it."""
        self._statuses = self.views["status"]
        # The views as plain bytes, which numpy copies many times faster than structured records.
        self._view_bytes = self.views.view(f"V{view.itemsize}")
        self._history = np.zeros((size, spec.max_steps), np.int32)
        self._played = np.zeros(size, np.int64)
        self._causes = [""] * size
        self._lost = np.zeros(size, np.bool_)
        rules["slots"] = size
        self.engine = Engine(library, rules, view.itemsize)

    def render(self, slot: int) -> str:
        if not self._lost[slot]:
            place = np.int16(range(self.size)[slot])
            try:
                return self.engine.ask(Request.RENDER, place.tobytes()).decode("latin-1")
            except WorkerLostError as error:
                self._lose_all(str(error))
        return f"{self._causes[slot]}\n"

    def scripted_policy(self, name: str) -> Policy:
        if name == "random":
            return random_policy
        if name not in self.scripts:
            known = ("random", *self.scripts)
            hint = did_you_mean(name, known) or f" There are {', '.join(known)}."
            raise InputError(f'NetHack has no scripted policy "{name}".{hint}')
        return self._script(name)

    def close(self) -> None:
        self.engine.close()

    @abstractmethod
    def _script(self, name: str) -> Policy:
        """The policy for one of `scripts`."""

    @abstractmethod
    def _opening_records(self, slots: Integers, seeds: Integers) -> bytes:
        """What a `START` request holds for these games."""

    @abstractmethod
    def _command_records(self, actions: Integers) -> bytes:
        """A `struct command` for each action."""

    @abstractmethod
    def _encode(self, views: bytes, count: int) -> EncodedObservations:
        """A row for each of the first `count` views."""

    def _start(self, slots: Integers, seeds: Integers) -> EncodedObservations:
        if len(slots) > self.size:
            raise InputError(f"Cannot reset {len(slots)} slots in a batch of {self.size}.")
        return self._open(slots, seeds, Request.START, b"")

    def _save(self, slot: int) -> bytes:
        """The seed and the actions. A game's memory holds addresses of its own worker."""
        actions = self._history[slot, : self._played[slot]]
        return np.array([self.seeds[slot], *actions], "<i8").tobytes()

    def _load(self, slot: int, saved: bytes) -> EncodedObservations:
        numbers = np.frombuffer(saved[: len(saved) // 8 * 8], "<i8")
        seed, actions = numbers[:1], numbers[1:]
        if not len(seed) or len(saved) % 8 or not self._is_history(actions):
            raise InputError("This copy of an episode is damaged.")
        slots = np.array([range(self.size)[slot]])
        encoded = self._open(slots, seed, Request.REPLAY, self._command_records(actions))
        self._history[slot, : len(actions)], self._played[slot] = actions, len(actions)
        return encoded

    def _is_history(self, actions: Integers) -> bool:
        known = (actions >= 0) & (actions < len(self.spec.vocabulary.actions))
        return len(actions) < self.spec.max_steps and bool(known.all())

    def _open(
        self, slots: Integers, seeds: Integers, request: int, tail: bytes
    ) -> EncodedObservations:
        records = self._opening_records(slots % self.size, seeds) + tail
        self._played[slots] = 0
        # A worker that died while idle is noticed only now, and these games can start in the next.
        for _ in range(2):
            self._lost[slots] = False
            encoded = self._request(slots, request, records)
            if self.engine.pid is not None:
                break
        return encoded

    def _request(self, slots: Integers, request: int, records: bytes) -> EncodedObservations:
        """Have the worker play in these slots, and keep the views and causes that it reports."""
        count = len(slots)
        try:
            reply = self.engine.ask(request, records)
        except WorkerLostError as error:
            self._lose_all(str(error))
            blank = np.zeros(count, self.views.dtype)
            blank["status"] = FAILED
            reply = blank.tobytes() + bytes(count)
        self._view_bytes[slots] = np.frombuffer(reply, self._view_bytes.dtype, count)
        if causes := reply[count * self.views.itemsize :]:
            over = slots[self._statuses[slots] != RUNNING].tolist()
            for slot, cause in zip(over, causes.decode("latin-1").split("\0"), strict=False):
                if not self._lost[slot]:
                    self._causes[slot] = cause
        return self._encode(reply, count)

    def _lose_all(self, cause: str) -> None:
        """A fight that was already decided keeps its result."""
        for slot in np.flatnonzero(~self._lost).tolist():
            self._lost[slot] = True
            if self._statuses[slot] == RUNNING or not self._played[slot]:
                self._causes[slot] = cause

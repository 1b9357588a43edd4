"""A batch of arena fights, played by real NetHack in a worker process."""

from typing import Any

import numpy as np

from arenalab._errors import InputError, did_you_mean
from arenalab.sims.nethack.actions import Actions
from arenalab.sims.nethack.baseline import Baseline
from arenalab.sims.nethack.catalog import ROLES, catalog
from arenalab.sims.nethack.encoder import Encoder
from arenalab.sims.nethack.engine import Engine, WorkerLostError
from arenalab.sims.nethack.expert import Expert
from arenalab.sims.nethack.features import Features
from arenalab.sims.nethack.openings import Openings
from arenalab.sims.nethack.settings import ArenaSettings
from arenalab.sims.nethack.wire import RULES, Records, Request, Status, view_type
from arenalab.sims.policies import random_policy
from arenalab.sims.simulator import (
    ENGINE_ERROR,
    Effect,
    EncodedObservations,
    Ending,
    Integers,
    Observations,
    Policy,
    Simulator,
    SingleEffect,
)
from arenalab.sims.spec import Spec, Vocabulary

MAX_SLOTS = 32_767
_MESSAGE_ROWS = 5

_REVISION = "0cf2410f315d-1"
"""Change it when a seed and its actions give another episode, which the golden replays detect."""

_OUTCOMES = {
    Status.RUNNING: "timeout",
    Status.WON: "win",
    Status.SLAIN: "death",
    Status.FLED: "escaped",
    Status.FAILED: ENGINE_ERROR,
}
# Plain numbers, with which numpy compares several times faster than with members of an enum.
_RUNNING, _FAILED = Status.RUNNING.value, Status.FAILED.value
_POLICIES: dict[str, type[Baseline | Expert]] = {"baseline": Baseline, "expert": Expert}


class ArenaSimulator(Simulator):
    """Fights that the worker loses end as `engine_error`, and a new worker takes its place."""

    scenario: ArenaSettings

    def __init__(self, scenario: ArenaSettings, size: int) -> None:
        if size > MAX_SLOTS:
            raise InputError(f"A batch holds {MAX_SLOTS} NetHack games at most, not {size}.")
        features, self.actions = Features(scenario), Actions(scenario)
        spec = Spec(
            game=scenario.game,
            scenario=scenario.name,
            engine_version=f"3.6.7-{_REVISION}",
            vocabulary=Vocabulary(features.terms, self.actions.terms),
            max_features=features.width,
            max_legal=self.actions.max_legal,
            max_steps=scenario.max_actions,
        )
        super().__init__(scenario, spec, size)
        # Walls, status lines and messages go with the room and the pack.
        self.screen = 80, scenario.room_height + scenario.pack_size + 4 + _MESSAGE_ROWS

        self._openings = Openings(scenario)
        self._encoder = Encoder(features, self.actions)
        # The `struct order` of each action for slot 0.
        commands = self.actions.commands.view(np.int16).reshape(len(self.actions.terms), -1)
        self._orders = np.pad(commands, ((0, 0), (1, 0)))
        self.views: Records = np.zeros(size, view_type(scenario.pack_size, scenario.item_use_count))
        """What each slot's player knows, before it is encoded. Every step writes over it."""
        self._statuses = self.views["status"]
        # The views as plain bytes, which numpy copies many times faster than structured records.
        self._view_bytes = self.views.view(f"V{self.views.itemsize}")
        self._kits = np.zeros((size, scenario.kit_size), np.int16)
        self._history = np.zeros((size, scenario.max_actions), np.int32)
        self._played = np.zeros(size, np.int64)
        self._causes = [""] * size
        self._lost = np.zeros(size, np.bool_)
        rewards = scenario.rewards
        by_status = [rewards.step, rewards.win, rewards.death, rewards.step, 0]
        self._rewards = np.array(by_status, np.float32)
        self.engine = Engine(_rules(scenario, size))

    def ending(self, slot: int) -> Ending:
        view, items = self.views[slot], catalog().items
        status, weapon = int(view["status"]), view["weapon"]
        details: dict[str, Any] = {
            "weapon": items[weapon].name if weapon else "bare hands",
            "carried": [items[kind].name for kind in self._kits[slot].tolist() if kind],
            "killer": self._causes[slot] if status == Status.SLAIN else None,
            "turns": int(view["turns"]),
        }
        if status == Status.FAILED:
            details["error"] = self._causes[slot]
        return Ending(self.opponent_of(self.seeds[slot]), _OUTCOMES[Status(status)], details)

    def opponent_of(self, seed: int) -> str:
        opponents = self.scenario.opponents
        return opponents[seed % len(opponents)]

    def render(self, slot: int) -> str:
        if not self._lost[slot]:
            place = np.int16(range(self.size)[slot])
            try:
                return self.engine.ask(Request.RENDER, place.tobytes()).decode("latin-1")
            except WorkerLostError as error:
                self._lose_all(str(error))
        return f"{self._causes[slot]}\n"

    def screen_text(self, slot: int) -> str:
        """The last messages get a fixed number of rows, so that the map below stays in place."""
        lines = self.render(slot).splitlines()
        health = next((row for row, line in enumerate(lines) if line.startswith("HP:")), 0)
        top = max(health - self.scenario.room_height - 3, 0)
        messages = ([""] * _MESSAGE_ROWS + lines[:top])[-_MESSAGE_ROWS:]
        return "\n".join(messages + lines[top:])

    def scripted_policy(self, name: str) -> Policy:
        if name == "random":
            return random_policy
        if name not in _POLICIES:
            known = ("random", *_POLICIES)
            hint = did_you_mean(name, known) or f" There are {', '.join(known)}."
            raise InputError(f'NetHack has no scripted policy "{name}".{hint}')
        player = _POLICIES[name](self.scenario, self.actions)

        def act(observations: Observations) -> Integers:
            return player.choose(self.views, observations.dice)

        return act

    def close(self) -> None:
        self.engine.close()

    def _start(self, slots: Integers, seeds: Integers) -> EncodedObservations:
        if len(slots) > self.size:
            raise InputError(f"Cannot reset {len(slots)} slots in a batch of {self.size}.")
        return self._open(slots, seeds, Request.START, b"")

    def _advance(self, slots: Integers, actions: Integers) -> Effect:
        played = self._played[slots]
        self._history[slots, played], self._played[slots] = actions, played + 1
        orders = self._orders.take(actions, axis=0)
        orders[:, 0] = slots
        encoded = self._request(slots, Request.ACT, orders.tobytes())
        status = self._statuses[slots]
        return Effect(encoded, self._rewards.take(status), status != _RUNNING, status == _FAILED)

    def _advance_one(self, action: int) -> SingleEffect:
        played = self._played.item(0)
        self._history[0, played], self._played[0] = action, played + 1
        encoded = self._request(self._every_slot, Request.ACT, self._orders[action].tobytes())
        status = self._statuses.item(0)
        return encoded, self._rewards.item(status), status != _RUNNING, status == _FAILED

    def _save(self, slot: int) -> bytes:
        """The seed and the actions. A game's memory holds addresses of its own worker."""
        actions = self._history[slot, : self._played[slot]]
        return np.array([self.seeds[slot], *actions], "<i8").tobytes()

    def _load(self, slot: int, saved: bytes) -> EncodedObservations:
        numbers = np.frombuffer(saved[: len(saved) // 8 * 8], "<i8")
        seed, actions = numbers[:1], numbers[1:]
        known = (actions >= 0) & (actions < len(self.actions.terms))
        if (
            not len(seed)
            or len(saved) % 8
            or len(actions) >= self.spec.max_steps
            or not known.all()
        ):
            raise InputError("This copy of an episode is damaged.")
        slots = np.array([range(self.size)[slot]])
        encoded = self._open(slots, seed, Request.REPLAY, self.actions.commands[actions].tobytes())
        self._history[slot, : len(actions)], self._played[slot] = actions, len(actions)
        return encoded

    def _open(
        self, slots: Integers, seeds: Integers, request: int, tail: bytes
    ) -> EncodedObservations:
        openings = self._openings.draw(slots % self.size, seeds)
        self._kits[slots], self._played[slots] = openings["kit"]["kind"], 0
        # A worker that died while idle is noticed only now, and these games can start in the next.
        for _ in range(2):
            self._lost[slots] = False
            encoded = self._request(slots, request, openings.tobytes() + tail)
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
            blank["status"] = _FAILED
            reply = blank.tobytes() + bytes(count)
        self._view_bytes[slots] = np.frombuffer(reply, self._view_bytes.dtype, count)
        if causes := reply[count * self.views.itemsize :]:
            over = slots[self._statuses[slots] != _RUNNING].tolist()
            for slot, cause in zip(over, causes.decode("latin-1").split("\0"), strict=False):
                if not self._lost[slot]:
                    self._causes[slot] = cause
        return self._encoder.encode(reply, count)

    def _lose_all(self, cause: str) -> None:
        """A fight that was already decided keeps its result."""
        for slot in np.flatnonzero(~self._lost).tolist():
            self._lost[slot] = True
            if self._statuses[slot] == _RUNNING or not self._played[slot]:
                self._causes[slot] = cause


def _rules(scenario: ArenaSettings, size: int) -> Records:
    rules = np.zeros((), RULES)
    rules["slots"], rules["role"] = size, ROLES.index(scenario.role)
    rules["width"], rules["height"] = scenario.room_width, scenario.room_height
    rules["summoning"], rules["item_use_count"] = scenario.summoning, scenario.item_use_count
    rules["kit_size"], rules["pack_size"] = scenario.kit_size, scenario.pack_size
    rules["projectile"][[item.id for item in scenario.items if item.category == "projectile"]] = 1
    return rules

"""A batch of arena fights, played by real NetHack in a worker process."""

from typing import Any

import numpy as np

from arenalab.sims.errors import InputError, did_you_mean
from arenalab.sims.nethack.actions import Actions
from arenalab.sims.nethack.baseline import Baseline
from arenalab.sims.nethack.catalog import ROLES, catalog
from arenalab.sims.nethack.engine import Engine, WorkerLostError
from arenalab.sims.nethack.expert import Expert
from arenalab.sims.nethack.features import Features
from arenalab.sims.nethack.openings import Openings
from arenalab.sims.nethack.settings import ArenaSettings
from arenalab.sims.nethack.variants import keys_of
from arenalab.sims.nethack.wire import ORDER, RULES, Records, Request, Status, view_type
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
_POLICIES: dict[str, type[Baseline | Expert]] = {"baseline": Baseline, "expert": Expert}


class ArenaSimulator(Simulator):
    """Fights that the worker loses end as `engine_error`, and a new worker takes its place."""

    scenario: ArenaSettings

    def __init__(self, scenario: ArenaSettings, size: int) -> None:
        if size > MAX_SLOTS:
            raise InputError(f"A batch holds {MAX_SLOTS} NetHack games at most, not {size}.")
        self._features = Features(scenario)
        self.actions = Actions(scenario)
        spec = Spec(
            game=scenario.game,
            scenario=scenario.name,
            engine_version=f"3.6.7-{_REVISION}",
            vocabulary=Vocabulary(self._features.terms, self.actions.terms),
            max_features=self._features.width,
            max_legal=self.actions.max_legal,
            max_steps=scenario.max_actions,
        )
        super().__init__(scenario, spec, size)
        # Walls, status lines and messages go with the room and the pack.
        self.screen = 80, scenario.room_height + scenario.pack_size + 4 + _MESSAGE_ROWS

        self._openings = Openings(scenario)
        self._view_type = view_type(scenario.pack_size, scenario.item_use_count)
        # Kept as plain bytes, which numpy copies many times faster than structured records.
        self._views = np.zeros((size, self._view_type.itemsize), np.uint8)
        self._kits = np.zeros((size, scenario.kit_size), np.int16)
        self._history = np.zeros((size, scenario.max_actions), np.int32)
        self._played = np.zeros(size, np.int64)
        self._causes = [""] * size
        self._lost = np.zeros(size, np.bool_)
        rewards = scenario.rewards
        by_status = [rewards.step, rewards.win, rewards.death, rewards.step, 0]
        self._rewards = np.array(by_status, np.float32)
        self.engine = Engine(_rules(scenario, size))

    @property
    def views(self) -> Records:
        """What each slot's player knows, before it is encoded as features."""
        return self._views.view(self._view_type)[:, 0]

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
        return self._encode(self._open(slots, seeds, Request.START, b""))

    def _advance(self, slots: Integers, actions: Integers) -> Effect:
        self._history[slots, self._played[slots]] = actions
        self._played[slots] += 1
        orders = np.empty(len(slots), ORDER)
        orders["slot"], orders["command"] = slots, self.actions.commands.take(actions)
        views = self._request_views(slots, Request.ACT, orders.tobytes())
        status = views["status"]
        ended, failed = status != Status.RUNNING.value, status == Status.FAILED.value
        return Effect(self._encode(views), self._rewards[status], ended, failed)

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
        views = self._open(slots, seed, Request.REPLAY, self.actions.commands[actions].tobytes())
        self._history[slot, : len(actions)], self._played[slot] = actions, len(actions)
        return self._encode(views)

    def _open(self, slots: Integers, seeds: Integers, request: int, tail: bytes) -> Records:
        openings = self._openings.draw(slots % self.size, seeds)
        self._kits[slots], self._played[slots] = openings["kit"]["kind"], 0
        # A worker that died while idle is noticed only now, and these games can start in the next.
        for _ in range(2):
            self._lost[slots] = False
            views = self._request_views(slots, request, openings.tobytes() + tail)
            if not self._lost[slots].any():
                break
        return views

    def _request_views(self, slots: Integers, request: int, records: bytes) -> Records:
        size = len(slots) * self._view_type.itemsize
        try:
            reply = self.engine.ask(request, records)
        except WorkerLostError as error:
            self._lose_all(str(error))
            blank = np.zeros(len(slots), self._view_type)
            blank["status"] = Status.FAILED
            reply = blank.tobytes() + bytes(len(slots))
        rows = np.frombuffer(reply, np.uint8, size).reshape(len(slots), self._view_type.itemsize)
        views = rows.view(self._view_type)[:, 0]
        if len(reply) > size:
            over = slots[views["status"] != Status.RUNNING.value].tolist()
            for slot, cause in zip(over, reply[size:].decode("latin-1").split("\0"), strict=False):
                if not self._lost[slot]:
                    self._causes[slot] = cause
        self._views[slots] = rows
        return views

    def _lose_all(self, cause: str) -> None:
        """A fight that was already decided keeps its result."""
        for slot in np.flatnonzero(~self._lost).tolist():
            self._lost[slot] = True
            if self.views["status"][slot] == Status.RUNNING or not self._played[slot]:
                self._causes[slot] = cause

    def _encode(self, views: Records) -> EncodedObservations:
        keys = keys_of(views)
        return EncodedObservations(
            *self._features.encode(views, keys), self.actions.legal(views, keys)
        )


def _rules(scenario: ArenaSettings, size: int) -> Records:
    rules = np.zeros((), RULES)
    rules["slots"], rules["role"] = size, ROLES.index(scenario.role)
    rules["width"], rules["height"] = scenario.room_width, scenario.room_height
    rules["summoning"], rules["item_use_count"] = scenario.summoning, scenario.item_use_count
    rules["kit_size"], rules["pack_size"] = scenario.kit_size, scenario.pack_size
    rules["projectile"][[item.id for item in scenario.items if item.category == "projectile"]] = 1
    return rules

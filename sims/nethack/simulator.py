"""A batch of arena fights, played by real NetHack in a worker process."""

from typing import Any

import numpy as np

from arenalab.nethack_patch.library import LIBRARY
from arenalab.sims.nethack.actions import Actions
from arenalab.sims.nethack.baseline import Baseline
from arenalab.sims.nethack.catalog import ROLES, catalog
from arenalab.sims.nethack.encoder import Encoder
from arenalab.sims.nethack.expert import Expert
from arenalab.sims.nethack.features import Features
from arenalab.sims.nethack.hosted import FAILED, OUTCOMES, RUNNING, HostedSimulator
from arenalab.sims.nethack.openings import Openings
from arenalab.sims.nethack.settings import ArenaSettings
from arenalab.sims.nethack.wire import RULES, Records, Request, Status, view_type
from arenalab.sims.simulator import (
    Effect,
    EncodedObservations,
    Ending,
    Integers,
    Observations,
    Policy,
    SingleEffect,
)
from arenalab.sims.spec import Spec, Vocabulary

_MESSAGE_ROWS = 5

_REVISION = "0cf2410f315d-1"
"""Change it when a seed and its actions give another episode, which the golden replays detect."""

_POLICIES: dict[str, type[Baseline | Expert]] = {"baseline": Baseline, "expert": Expert}


class ArenaSimulator(HostedSimulator):
    """One hero against one monster in a room."""

    scenario: ArenaSettings
    scripts = tuple(_POLICIES)

    def __init__(self, scenario: ArenaSettings, size: int) -> None:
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
        view = view_type(scenario.pack_size, scenario.item_use_count)
        super().__init__(scenario, spec, size, LIBRARY, _rules(scenario), view)
        # Walls, status lines and messages go with the room and the pack.
        self.screen = 80, scenario.room_height + scenario.pack_size + 4 + _MESSAGE_ROWS

        self._openings = Openings(scenario)
        self._encoder = Encoder(features, self.actions)
        # The `struct order` of each action for slot 0.
        commands = self.actions.commands.view(np.int16).reshape(len(self.actions.terms), -1)
        self._orders = np.pad(commands, ((0, 0), (1, 0)))
        self._kits = np.zeros((size, scenario.kit_size), np.int16)
        rewards = scenario.rewards
        by_status = [rewards.step, rewards.win, rewards.death, rewards.step, 0]
        self._rewards = np.array(by_status, np.float32)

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
        return Ending(self.opponent_of(self.seeds[slot]), OUTCOMES[status], details)

    def opponent_of(self, seed: int) -> str:
        opponents = self.scenario.opponents
        return opponents[seed % len(opponents)]

    def screen_text(self, slot: int) -> str:
        """The last messages get a fixed number of rows, so that the map below stays in place."""
        lines = self.render(slot).splitlines()
        health = next((row for row, line in enumerate(lines) if line.startswith("HP:")), 0)
        top = max(health - self.scenario.room_height - 3, 0)
        messages = ([""] * _MESSAGE_ROWS + lines[:top])[-_MESSAGE_ROWS:]
        return "\n".join(messages + lines[top:])

    def _script(self, name: str) -> Policy:
        player = _POLICIES[name](self.scenario, self.actions)

        def act(observations: Observations) -> Integers:
            return player.choose(self.views, observations.dice)

        return act

    def _advance(self, slots: Integers, actions: Integers) -> Effect:
        played = self._played[slots]
        self._history[slots, played], self._played[slots] = actions, played + 1
        orders = self._orders.take(actions, axis=0)
        orders[:, 0] = slots
        encoded = self._request(slots, Request.ACT, orders.tobytes())
        status = self._statuses[slots]
        return Effect(encoded, self._rewards.take(status), status != RUNNING, status == FAILED)

    def _advance_one(self, action: int) -> SingleEffect:
        played = self._played.item(0)
        self._history[0, played], self._played[0] = action, played + 1
        encoded = self._request(self._every_slot, Request.ACT, self._orders[action].tobytes())
        status = self._statuses.item(0)
        return encoded, self._rewards.item(status), status != RUNNING, status == FAILED

    def _opening_records(self, slots: Integers, seeds: Integers) -> bytes:
        openings = self._openings.draw(slots, seeds)
        self._kits[slots] = openings["kit"]["kind"]
        return openings.tobytes()

    def _command_records(self, actions: Integers) -> bytes:
        return self.actions.commands[actions].tobytes()

    def _encode(self, views: bytes, count: int) -> EncodedObservations:
        return self._encoder.encode(views, count)


def _rules(scenario: ArenaSettings) -> Records:
    rules = np.zeros((), RULES)
    rules["role"] = ROLES.index(scenario.role)
    rules["width"], rules["height"] = scenario.room_width, scenario.room_height
    rules["summoning"], rules["item_use_count"] = scenario.summoning, scenario.item_use_count
    rules["kit_size"], rules["pack_size"] = scenario.kit_size, scenario.pack_size
    rules["projectile"][[item.id for item in scenario.items if item.category == "projectile"]] = 1
    return rules

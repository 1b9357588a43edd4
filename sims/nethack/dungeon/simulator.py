"""A batch of fights in the dungeon, played by real NetHack in a worker process."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arenalab._errors import InputError
from arenalab.nethack_patch.library import DUNGEON_LIBRARY
from arenalab.sims.nethack.catalog import ROLES, catalog, species_named
from arenalab.sims.nethack.dungeon.killers import DEPTH_WEIGHTS, species_weights
from arenalab.sims.nethack.dungeon.screen import SCREEN, lay_out
from arenalab.sims.nethack.dungeon.settings import DungeonSettings
from arenalab.sims.nethack.dungeon.wire import OPENING, RULES, VIEW
from arenalab.sims.nethack.fighter.terms import vocabulary
from arenalab.sims.nethack.hosted import FAILED, OUTCOMES, RUNNING, HostedSimulator
from arenalab.sims.nethack.wire import Records, Request, Status
from arenalab.sims.seeds import mix
from arenalab.sims.simulator import (
    Effect,
    EncodedObservations,
    Ending,
    Integers,
    Observations,
    Policy,
)
from arenalab.sims.spec import Spec

_REVISION = "dungeon-1"
"""Change it when a seed and its actions give another episode, which the golden replays detect."""

MAX_REDRAWS = 64

_GAME_SALT, _REDRAW_SALT = 0x64756E67656F6E, 0x726564726177
_FEATURE_UNIT = np.float32(100)
_FEATURE_IDS = np.arange(VIEW["percept"]["values"].shape[0], dtype=np.int32)
_RACES = ("human", "elf", "dwarf", "gnome", "orc")
_HUNGER = ("satiated", "not hungry", "hungry", "weak", "fainting")


class DungeonSimulator(HostedSimulator):
    """The fighter's encoder runs in the worker, so a view holds the features and legal actions."""

    scenario: DungeonSettings
    screen = SCREEN
    scripts = ("baseline", "expert")

    def __init__(self, scenario: DungeonSettings, size: int) -> None:
        spec = Spec(
            game=scenario.game,
            scenario=scenario.name,
            engine_version=f"3.6.7-{_REVISION}",
            vocabulary=vocabulary(),
            max_features=len(_FEATURE_IDS),
            max_legal=VIEW["percept"]["legal"].shape[0],
            max_steps=scenario.max_actions,
        )
        super().__init__(scenario, spec, size, DUNGEON_LIBRARY, _rules(scenario), VIEW)
        # Every row has every feature, so all observations share one array of ids.
        self._feature_ids = self.observations.features
        self._feature_ids[:] = _FEATURE_IDS
        self._history = np.zeros((size, spec.max_steps + MAX_REDRAWS), np.int32)

    def redraw(self, slots: ArrayLike, seeds: ArrayLike) -> None:
        """Draw afresh the dice of these fights, and what their players cannot know.

        That is the monsters' health, the places of unseen foes and traps, the nature of
        unidentified potions, scrolls and wands, and the prayer timeout. The observations stay
        as they are. A search can so `restore` a snapshot into many slots, `redraw` each with a
        seed of its own, and play them on without using the true state.
        """
        chosen = np.asarray(slots, np.int64) % self.size
        if not self.observations.running[chosen].all():
            raise InputError("Only a running episode can be drawn afresh: reset first.")
        if (self._played[chosen] - self.observations.t[chosen] >= MAX_REDRAWS).any():
            raise InputError(f"An episode can be drawn afresh {MAX_REDRAWS} times at most.")
        bits = mix(np.asarray(seeds, np.int64), _REDRAW_SALT) >> np.uint64(33)
        self._play(chosen, -1 - bits.astype(np.int64))

    def ending(self, slot: int) -> Ending:
        view, species = self.views[slot], catalog().species
        status = int(view["status"])
        if status == FAILED:
            return Ending("unknown", OUTCOMES[status], {"error": self._causes[slot]})
        began = dict(zip(VIEW["setting"].names or (), view["setting"].item(), strict=True))
        foes = [species[foe].name for foe in began["foes"][: began["foe_count"]].tolist()]
        details: dict[str, Any] = {
            "role": ROLES[began["role"]],
            "race": _RACES[began["race"]],
            **{name: began[name] for name in ("depth", "level", "armor_class", "max_health")},
            "mines": bool(began["in_mines"]),
            "starting_health": began["health"],
            "hunger": _HUNGER[began["hunger"]],
            "foes": foes,
            "pet": bool(began["has_pet"]),
            "peaceful_monsters": began["peaceful_count"],
            "corridor_or_door": bool(view["was_in_passage"]),
            "health": 0 if status == Status.SLAIN else int(view["health"]),
            "prayed": bool(view["has_prayed"]),
            "killer": self._causes[slot] if status == Status.SLAIN else None,
            "turns": int(view["turns"]),
        }
        return Ending(foes[0], OUTCOMES[status], details)

    def screen_text(self, slot: int) -> str:
        return lay_out(self.render(slot))

    def _script(self, name: str) -> Policy:
        choices = self.views["percept"][name]

        def act(_: Observations) -> Integers:
            return choices.astype(np.int64)

        return act

    def _advance(self, slots: Integers, actions: Integers) -> Effect:
        encoded = self._play(slots, actions)
        status = self._statuses[slots]
        over = status != RUNNING
        rewards = np.full(len(slots), self.scenario.rewards.step, np.float32)
        for row in (over | (self.observations.t[slots] + 1 >= self.spec.max_steps)).nonzero()[0]:
            rewards[row] = self._last_reward(slots[row])
        return Effect(encoded, rewards, over, status == FAILED)

    def _last_reward(self, slot: int) -> float:
        rewards, view, status = self.scenario.rewards, self.views[slot], self._statuses.item(slot)
        if status not in (Status.WON, Status.FLED):
            return 0.0 if status == FAILED else rewards.failure
        had, has = int(view["setting"]["supplies"]), int(view["percept"]["supplies"])
        return (
            (rewards.win if status == Status.WON else rewards.escaped)
            + rewards.health * int(view["health"]) / int(view["max_health"])
            + rewards.supplies * (has / had if has < had else 1)
        )

    def _play(self, slots: Integers, commands: Integers) -> EncodedObservations:
        """Each command is an action or, if negative, a `redraw`."""
        played = self._played[slots]
        self._history[slots, played], self._played[slots] = commands, played + 1
        orders = np.empty((len(slots), 2), np.int32)
        orders[:, 0], orders[:, 1] = slots, commands
        return self._request(slots, Request.ACT, orders.tobytes())

    def _shown_now(self) -> EncodedObservations:
        now = self.observations
        return EncodedObservations(self._feature_ids, now.values.copy(), now.legal.copy())

    def _is_history(self, actions: Integers) -> bool:
        is_redraw = (actions < 0) & (actions >= np.iinfo(np.int32).min)
        return bool(is_redraw.sum() <= MAX_REDRAWS) and super()._is_history(actions[~is_redraw])

    def _opening_records(self, slots: Integers, seeds: Integers) -> bytes:
        openings = np.empty(len(slots), OPENING)
        openings["seed"], openings["slot"] = mix(seeds, _GAME_SALT), slots
        return openings.tobytes()

    def _command_records(self, actions: Integers) -> bytes:
        return actions.astype(np.int32).tobytes()

    def _encode(self, views: bytes, count: int) -> EncodedObservations:
        percepts = np.frombuffer(views, VIEW, count)["percept"]
        values = percepts["values"].astype(np.float32)
        values /= _FEATURE_UNIT
        legal = percepts["legal"].astype(np.int32)
        return EncodedObservations(self._feature_ids[:count], values, legal)


def _rules(scenario: DungeonSettings) -> Records:
    rules = np.zeros((), RULES)
    rules["roles"] = sum(1 << ROLES.index(role) for role in scenario.roles)
    rules["danger"], rules["most_foes"] = round(100 * scenario.danger), scenario.max_foes
    rules["moves_only"] = round(100 * scenario.moves_only)
    depths = slice(scenario.min_depth - 1, scenario.max_depth)
    rules["depths"][depths] = DEPTH_WEIGHTS[depths]
    for name, weight in (dict.fromkeys(scenario.monsters, 1) or species_weights()).items():
        rules["species"][species_named(name).id] = weight
    return rules

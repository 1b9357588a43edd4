"""Batches of Battlegrounds episodes. The games run in C, in this process."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.lobby import Lobby, Seat
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.ratings import compile_lore
from arenalab.sims.battlegrounds.environment.actions import number_actions
from arenalab.sims.battlegrounds.environment.features import number_features
from arenalab.sims.battlegrounds.environment.rendering import render_seat
from arenalab.sims.battlegrounds.environment.scenario import BOTS, LobbyScenario, SixTurnScenario
from arenalab.sims.battlegrounds.environment.terms import words_of
from arenalab.sims.errors import InputError, did_you_mean
from arenalab.sims.policies import random_policy
from arenalab.sims.simulator import (
    Effect,
    EncodedObservations,
    Ending,
    Integers,
    Observations,
    Policy,
    Simulator,
)
from arenalab.sims.spec import Spec, Vocabulary

_REVISION = "5675b8b9a53c"
"""Change it when a seed and its actions give another episode, which the golden replays detect."""


class BattlegroundsSimulator(Simulator):
    """The player is seat 0 of each slot's lobby."""

    scenario: LobbyScenario | SixTurnScenario

    def __init__(
        self, scenario: LobbyScenario | SixTurnScenario, size: int, max_steps: int
    ) -> None:
        self.patch = load_patch()
        actions, features = number_actions(self.patch), number_features(self.patch)
        spec = Spec(
            game=scenario.game,
            scenario=scenario.name,
            engine_version=f"{self.patch.version}-{_REVISION}",
            vocabulary=Vocabulary(features.terms, actions.terms),
            max_features=lib.MAX_FEATURES,
            max_legal=lib.MAX_LEGAL,
            max_steps=max_steps,
        )
        super().__init__(scenario, spec, size)
        self.episodes: CData = ffi.new("Episode[]", size)
        self.setup: CData = ffi.new("Setup *")
        self.setup.patch, self.setup.lore = self.patch.c, compile_lore(self.patch)
        self.setup.action_ids, self.setup.feature_ids = _at(actions.ids), _at(features.ids)
        self.setup.field, self.setup.heroes = BOTS.index(scenario.field), scenario.heroes
        self.searches: list[list[dict[str, Any]]] = [[] for _ in range(size)]
        """For each slot, the statistics of the searches made in its episode so far."""

    def seat(self, slot: int) -> Seat:
        """The player's seat in a copy of the slot's lobby."""
        return Lobby.from_bytes(bytes(ffi.buffer(ffi.addressof(self.episodes[slot].lobby)))).seats[
            0
        ]

    def render(self, slot: int) -> str:
        said = self.episodes[slot].speech.said
        ids = [self.setup.action_ids[word] for word in said.words[0 : said.length]]
        begun = ", ".join(self.spec.vocabulary.actions[action].name for action in ids)
        return render_seat(self.seat(slot)) + (f"So far   {begun}\n" if begun else "")

    def scripted_policy(self, name: str) -> Policy:
        if name not in BOTS:
            hint = did_you_mean(name, BOTS) or f" There are {', '.join(BOTS)}."
            raise InputError(f'Battlegrounds has no scripted policy "{name}".{hint}')
        bot = BOTS.index(name)

        def act(observations: Observations) -> Integers:
            slots = np.flatnonzero(observations.running)
            chosen, actions = np.zeros(len(slots), np.int64), np.zeros(self.size, np.int64)
            lib.bg_ask_bot(*self._batch(slots), bot, _at(chosen))
            actions[slots] = chosen
            return actions

        return random_policy if bot == lib.BOT_RANDOM else act

    def close(self) -> None:
        """There is nothing to release but memory."""

    def _start(self, slots: Integers, seeds: Integers) -> EncodedObservations:
        lib.bg_start_episodes(*self._batch(slots), _at(seeds))
        for slot in slots:
            self.searches[slot] = []
        return self._see(slots)

    def _advance(self, slots: Integers, actions: Integers) -> Effect:
        rewards, over = np.zeros(len(slots), np.float32), np.zeros(len(slots), np.bool_)
        lib.bg_step_episodes(*self._batch(slots), _at(actions), _at(rewards), _at(over))
        return Effect(self._see(slots), rewards, over, np.zeros_like(over))

    def _save(self, slot: int) -> bytes:
        portable = ffi.new("Episode *", self.episodes[slot])
        portable.lobby.patch = ffi.NULL
        return bytes(ffi.buffer(portable))

    def _load(self, slot: int, saved: bytes) -> EncodedObservations:
        if len(saved) != ffi.sizeof("Episode"):
            raise InputError("This copy of an episode is cut short or has grown.")
        episode = ffi.addressof(self.episodes[slot])
        ffi.memmove(episode, saved, len(saved))
        episode.lobby.patch = self.patch.c
        self.searches[slot] = []
        return self._see(np.array([slot]))

    def _see(self, slots: Integers) -> EncodedObservations:
        sight = EncodedObservations(
            features=np.zeros((len(slots), lib.MAX_FEATURES), np.int32),
            values=np.zeros((len(slots), lib.MAX_FEATURES), np.float32),
            legal=np.full((len(slots), lib.MAX_LEGAL), -1, np.int32),
        )
        lib.bg_observe_episodes(*self._batch(slots), *map(_at, sight))
        return sight

    def _batch(self, slots: Integers) -> tuple[CData, CData, CData, int]:
        return self.setup, self.episodes, _at(slots % self.size), len(slots)

    def _ending(self, slot: int, outcome: str, details: dict[str, Any]) -> Ending:
        searched = {"search": self.searches[slot]} if self.searches[slot] else {}
        return Ending(self.scenario.field, outcome, details | searched)


class LobbySimulator(BattlegroundsSimulator):
    def __init__(self, scenario: LobbyScenario, size: int) -> None:
        super().__init__(scenario, size, max_steps=2500)
        self.setup.place_reward = scenario.rewards.place
        self.setup.damage_reward = scenario.rewards.damage

    def ending(self, slot: int) -> Ending:
        """A seat that the cap on steps cuts off takes the worst place still open."""
        seat = self.seat(slot)
        place = seat.c.place or seat.lobby.c.alive
        outcome = "win" if place == 1 else "timeout" if seat.c.health > 0 else "eliminated"
        details = {
            "place": place,
            "hero": seat.hero,
            "turns": seat.lobby.turn,
            "tier": seat.c.tier,
            "tribes": words_of(seat.lobby.tribes),
            "board": [minion.name for minion in seat.board],
        }
        return self._ending(slot, outcome, details)


class SixTurnSimulator(BattlegroundsSimulator):
    def __init__(self, scenario: SixTurnScenario, size: int) -> None:
        super().__init__(scenario, size, max_steps=1000)
        self.setup.scripted, self.setup.battles = True, scenario.battles

    def ending(self, slot: int) -> Ending:
        episode = self.episodes[slot]
        turns = [
            {
                "turn": turn,
                "tier": tier,
                "battles": odds.battles,
                "win": odds.wins / odds.battles,
                "tie": odds.ties / odds.battles,
                "loss": odds.losses / odds.battles,
                "damage_dealt": odds.damage_dealt / odds.battles,
                "damage_taken": odds.damage_taken / odds.battles,
            }
            for turn, (tier, odds) in enumerate(zip(episode.tiers, episode.odds, strict=True), 1)
            if odds.battles
        ]
        return self._ending(slot, "finished" if episode.over else "timeout", {"turns": turns})


_C_TYPES = {"int64": "int64_t[]", "int32": "int32_t[]", "float32": "float[]", "bool": "bool[]"}


def _at(array: NDArray[Any]) -> CData:
    return ffi.from_buffer(_C_TYPES[array.dtype.name], array)

"""Batches of Battlegrounds episodes. The games run in C, in this process."""

from typing import Any, ClassVar

import numpy as np

from arenalab._errors import InputError, did_you_mean
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.episodes import EpisodeBatch
from arenalab.sims.battlegrounds.engine.lobby import Bot
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.environment.actions import number_actions
from arenalab.sims.battlegrounds.environment.features import number_features
from arenalab.sims.battlegrounds.environment.rendering import render_seat
from arenalab.sims.battlegrounds.environment.terms import words_of
from arenalab.sims.policies import random_policy
from arenalab.sims.simulator import (
    Effect,
    EncodedObservations,
    Ending,
    Integers,
    Observations,
    Policy,
    Scenario,
    Simulator,
)
from arenalab.sims.spec import Spec, Vocabulary

_REVISION = "r3"
"""Change it when a seed and its actions give another episode, which the golden replays detect."""


class BattlegroundsSimulator(Simulator):
    """The player is seat 0 of each slot's lobby."""

    max_steps: ClassVar[int]

    def __init__(
        self, scenario: Scenario, size: int, field: str, heroes: bool, **settings: float
    ) -> None:
        patch = load_patch()
        actions, features = number_actions(patch), number_features(patch)
        spec = Spec(
            game=scenario.game,
            scenario=scenario.name,
            engine_version=f"{patch.version}-{_REVISION}",
            vocabulary=Vocabulary(features.terms, actions.terms),
            max_features=sizes.MAX_FEATURES,
            max_legal=sizes.MAX_LEGAL,
            max_steps=self.max_steps,
        )
        super().__init__(scenario, spec, size)
        self._field = field
        settings |= {"field": Bot[field.upper()], "heroes": heroes}
        self.batch = EpisodeBatch(patch, size, actions.ids, features.ids, **settings)
        self.searches: list[list[dict[str, Any]]] = [[] for _ in range(size)]
        """For each slot, the statistics of the searches made in its episode so far."""

    def render(self, slot: int) -> str:
        actions = self.spec.vocabulary.actions
        begun = ", ".join(actions[action].name for action in self.batch.unfinished_move(slot))
        return render_seat(self.batch.seat(slot)) + (f"So far   {begun}\n" if begun else "")

    def scripted_policy(self, name: str) -> Policy:
        bots = {bot.name.lower(): bot for bot in Bot}
        if name not in bots:
            hint = did_you_mean(name, bots) or f" There are {', '.join(bots)}."
            raise InputError(f'Battlegrounds has no scripted policy "{name}".{hint}')

        def act(observations: Observations) -> Integers:
            slots, actions = np.flatnonzero(observations.running), np.zeros(self.size, np.int64)
            actions[slots] = self.batch.bot_actions(slots, bots[name])
            return actions

        return random_policy if bots[name] == Bot.RANDOM else act

    def close(self) -> None:
        """There is nothing to release but memory."""

    def _start(self, slots: Integers, seeds: Integers) -> EncodedObservations:
        self.batch.start(slots, seeds)
        for slot in slots:
            self.searches[slot] = []
        return self.batch.observe(slots)

    def _advance(self, slots: Integers, actions: Integers) -> Effect:
        rewards, over = self.batch.step(slots, actions)
        return Effect(self.batch.observe(slots), rewards, over, np.zeros_like(over))

    def _save(self, slot: int) -> bytes:
        return self.batch.save(slot)

    def _load(self, slot: int, saved: bytes) -> EncodedObservations:
        self.batch.load(slot, saved)
        self.searches[slot] = []
        return self.batch.observe(np.array([slot]))

    def _ending(self, slot: int, outcome: str, details: dict[str, Any]) -> Ending:
        searched = {"search": self.searches[slot]} if self.searches[slot] else {}
        return Ending(self._field, outcome, details | searched)


class LobbySimulator(BattlegroundsSimulator):
    max_steps = 2500

    def ending(self, slot: int) -> Ending:
        """A seat that the cap on steps cuts off takes the worst place still open."""
        seat = self.batch.seat(slot)
        place = seat.place or seat.lobby.players_left
        outcome = "win" if place == 1 else "timeout" if seat.health > 0 else "eliminated"
        details = {
            "place": place,
            "hero": seat.hero,
            "turns": seat.lobby.turn,
            "tier": seat.tier,
            "tribes": words_of(seat.lobby.tribes),
            "board": [minion.name for minion in seat.board],
        }
        return self._ending(slot, outcome, details)


class SixTurnSimulator(BattlegroundsSimulator):
    max_steps = 1000

    def ending(self, slot: int) -> Ending:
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
            for turn, (tier, odds) in enumerate(self.batch.turn_results(slot), 1)
            if odds.battles
        ]
        return self._ending(
            slot, "finished" if self.batch.is_over(slot) else "timeout", {"turns": turns}
        )

"""A lobby as a PettingZoo environment, with an agent in every seat."""

from collections import Counter
from typing import Any, ClassVar

import gymnasium as gym
import numpy as np
from gymnasium.utils.seeding import np_random
from pettingzoo import AECEnv

from arenalab._errors import IllegalActionError
from arenalab.sims.battlegrounds.engine.lobby import Lobby, Seat
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.seats import SeatedLobby
from arenalab.sims.battlegrounds.environment.actions import number_actions
from arenalab.sims.battlegrounds.environment.features import number_features
from arenalab.sims.battlegrounds.environment.rendering import render_seat
from arenalab.sims.battlegrounds.environment.scenario import LobbyScenario
from arenalab.sims.environments import (
    GameEnv,
    Info,
    Observation,
    checked_render_mode,
    dense_space,
    densify,
    refuse_options,
    rendered,
    spaces,
)
from arenalab.sims.seeds import FREE_SEEDS

_SEATS, _HERO_CHOICES = 8, 4


class AllSeatsEnv(AECEnv):  # type: ignore[misc,type-arg,unused-ignore]
    """Each seat in order plays its whole turn, and then the battles are fought."""

    metadata: ClassVar[dict[str, Any]] = GameEnv.metadata | {  # type: ignore[misc,unused-ignore]
        "name": "arenalab_battlegrounds_v0",
        "is_parallelizable": False,
    }

    def __init__(self, scenario: LobbyScenario, *, strict: bool, render_mode: str | None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.render_mode = checked_render_mode(render_mode)
        self._scenario, self._strict = scenario, strict
        self._generator = np_random()[0]
        with scenario.open(1) as simulator:
            self.game_spec, self._screen = simulator.spec, simulator.screen
        self.possible_agents = [f"seat_{seat}" for seat in range(_SEATS)]
        self.observation_spaces, self.action_spaces = {}, {}
        for agent in self.possible_agents:
            sparse, self.action_spaces[agent] = spaces(self.game_spec)
            mask = gym.spaces.Box(0, 1, (len(self.game_spec.vocabulary.actions),), np.int8)
            parts = {"observation": dense_space(self.game_spec), "action_mask": mask}
            self.observation_spaces[agent] = gym.spaces.Dict(sparse.spaces | parts)

    def observation_space(self, agent: str) -> gym.spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gym.spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Info | None = None) -> None:
        refuse_options(options)
        if seed is None:
            seed = int(self._generator.integers(FREE_SEEDS))
        else:
            self._generator = np_random(seed)[0]
        patch = load_patch()
        lobby = Lobby(seed, hero_choices=_HERO_CHOICES * self._scenario.heroes, patch=patch)
        self._game = SeatedLobby(lobby, number_actions(patch).ids, number_features(patch).ids)
        self._steps: Counter[str] = Counter()
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self.agent_selection = self.agents[0]

    def observe(self, agent: str) -> Observation:
        seat = self._seat(agent)
        seen = self._game.observe(seat.index)._asdict()
        if seat.place:
            seen["legal"][:] = -1
        mask = np.zeros(len(self.game_spec.vocabulary.actions), np.int8)
        mask[seen["legal"][seen["legal"] >= 0]] = 1
        dense = densify(seen, len(self.game_spec.vocabulary.features))
        return seen | {"observation": dense, "action_mask": mask}

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        seat = self._seat(agent)
        illegal = action < 0 or action not in self._game.observe(seat.index).legal
        if illegal and self._strict:
            raise IllegalActionError(f"Action {action} is not legal for {agent}.")
        self._clear_rewards()
        self._cumulative_rewards[agent] = 0
        self.infos[agent] = {"illegal": bool(illegal)}
        self._game.step(seat.index, int(action))
        self._steps[agent] += 1
        while not (waiting := self._waiting()) and not self._game.lobby.over:
            self._finish_round()
        if self._steps[agent] >= self.game_spec.max_steps:
            self.truncations = {name: not ended for name, ended in self.terminations.items()}
        self.agent_selection = waiting[0] if waiting else agent
        self._accumulate_rewards()
        self._deads_step_first()

    def render(self) -> Any:
        return rendered(
            self.render_mode, lambda: render_seat(self._seat(self.agent_selection)), self._screen
        )

    def close(self) -> None:
        """There is nothing to release but memory."""

    def _seat(self, agent: str) -> Seat:
        return Seat(self._game.lobby, self.possible_agents.index(agent))

    def _waiting(self) -> list[str]:
        seats = {agent: self._seat(agent) for agent in self.agents}
        return [agent for agent, seat in seats.items() if not (seat.ready or seat.place)]

    def _finish_round(self) -> None:
        """The rewards are those of the single seat's environment."""
        self._game.finish_round()
        weights = self._scenario.rewards
        for agent in self.agents:
            if self.terminations[agent]:
                continue
            seat = self._seat(agent)
            damage = seat.last_result * seat.last_damage / self._game.starting_health
            self.rewards[agent] += weights.damage * damage
            if seat.place:
                self.rewards[agent] += weights.place * (4.5 - seat.place) / 3.5
                self.terminations[agent] = True
                self.infos[agent] |= {"place": seat.place}

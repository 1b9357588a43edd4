"""An environment in the form that d3rlpy's `fit_online` and `EnvironmentEvaluator` take."""

from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from arenalab._errors import InputError
from arenalab.learning.logs import read_logs
from arenalab.learning.masked.factories import Sample
from arenalab.learning.masked.learners import MaskedLearners
from arenalab.sims.environments import GameEnv, Info, Observation
from arenalab.sims.episodes import Episodes
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import play
from arenalab.sims.simulator import Scenario

Row = NDArray[np.float32]

_SAMPLE_EPISODES = 64


class D3rlpyEnv(
    gym.Wrapper[Row, int, Observation, int], gym.utils.RecordConstructorArgs, MaskedLearners
):
    """Shows `features`, `values` and `legal` in one row, and takes a place in `legal` as action.

    Places past the end of the list count from its start again, so every action is legal and
    d3rlpy's explorers need no mask. It has a data set's `factories`, `config` and `model`.
    """

    def __init__(self, env: gym.Env[Observation, int]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self)
        gym.Wrapper.__init__(self, env)
        game = env.unwrapped
        if not (isinstance(game, GameEnv) and isinstance(env.observation_space, gym.spaces.Dict)):
            raise InputError("D3rlpyEnv wraps one ArenaLab environment, neither dense nor batched.")
        self.game_spec = spec = game.game_spec
        self.lineage = {"scenario": game.scenario.model_dump(mode="json"), "online": True}
        self._scenario = game.scenario
        self._legal = np.zeros(1, np.int32)
        highest = max(len(spec.vocabulary.features), len(spec.vocabulary.actions))
        width = 2 * spec.max_features + spec.max_legal
        self.observation_space = gym.spaces.Box(-1, highest, (width,), np.float32)
        self.action_space = gym.spaces.Discrete(spec.max_legal)  # type: ignore[assignment]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Row, Info]:
        """Start an episode."""
        observation, info = self.env.reset(seed=seed, options=options)
        return self._row(observation), info

    def step(self, action: int) -> tuple[Row, SupportsFloat, bool, bool, Info]:
        """Take the legal action at this place."""
        count = max(int((self._legal >= 0).sum()), 1)
        observation, *rest = self.env.step(self._legal[action % count])
        result: Any = self._row(observation), *rest
        return result  # type: ignore[no-any-return]

    def _row(self, observation: Observation) -> Row:
        self._legal = observation["legal"]
        parts = [observation[name] for name in ("features", "values", "legal")]
        return np.concatenate(parts, dtype=np.float32)

    def _draw_sample(self) -> Sample:
        return random_sample(self._scenario)


def random_sample(scenario: Scenario) -> Sample:
    """The features and values of some episodes of random play."""
    chunks: list[Episodes] = []
    with scenario.open(_SAMPLE_EPISODES) as simulator:
        play(simulator, random_policy, range(_SAMPLE_EPISODES), chunks.append)
    table = read_logs(simulator.spec, chunks)
    return table.features, table.values

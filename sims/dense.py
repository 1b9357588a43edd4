"""Dense observations, for libraries that cannot take lists of feature ids."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import VectorEnv, VectorObservationWrapper
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from arenalab.sims.environments import Observation, densify
from arenalab.sims.simulator import Flags

Dense = NDArray[np.float32]


class DenseObservation(
    gym.ObservationWrapper[Dense, int, Observation], gym.utils.RecordConstructorArgs
):
    """Shows one value for every feature of the vocabulary."""

    def __init__(self, env: gym.Env[Observation, int]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self)
        gym.ObservationWrapper.__init__(self, env)
        self._width = _width(env.unwrapped)
        self.observation_space = gym.spaces.Box(-1, 1, (self._width,), np.float32)

    def observation(self, observation: Observation) -> Dense:
        """The dense form of a sparse observation."""
        return densify(observation, self._width)

    def action_masks(self) -> Flags:
        """Whether each action id is legal now."""
        return np.asarray(self.env.get_wrapper_attr("action_masks")())


class DenseVectorObservation(VectorObservationWrapper):
    """`DenseObservation` for a batched environment."""

    def __init__(self, env: VectorEnv[Any, Any, Any]) -> None:
        super().__init__(env)
        self._width = _width(env.unwrapped)
        self.single_observation_space = gym.spaces.Box(-1, 1, (self._width,), np.float32)
        self.observation_space = batch_space(self.single_observation_space, env.num_envs)

    def observations(self, observations: Any) -> Any:
        """The dense form of a batch of sparse observations."""
        return densify(observations, self._width)

    def action_masks(self) -> Flags:
        """Whether each action id is legal now, a row for each game."""
        return np.asarray(self.env.unwrapped.action_masks())


def _width(env: Any) -> int:
    return len(env.game_spec.vocabulary.features)

"""A batch of games as a Stable-Baselines3 `VecEnv`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from arenalab._errors import InputError
from arenalab.sims.dense import DenseVectorObservation
from arenalab.sims.environments import GameVectorEnv, Info, refuse_options


class BatchVecEnv(VecEnv):
    """Shows dense observations, and resets a game in the step that ends it, as SB3 expects."""

    def __init__(self, games: GameVectorEnv) -> None:
        self._games, self._dense = games, DenseVectorObservation(games)
        self._actions = np.zeros(games.num_envs, np.int64)
        self.game_spec = games.game_spec
        spaces = self._dense.single_observation_space, games.single_action_space
        super().__init__(games.num_envs, *spaces)

    def reset(self) -> Any:
        refuse_options({key: None for options in self._options for key in options})
        observations, info = self._games.reset(seed=self._seeds)
        self.reset_infos = [{"seed": int(seed)} for seed in info["seed"]]
        self._reset_seeds()
        self._reset_options()
        return self._dense.observations(observations)

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> Any:
        step: Any = self._dense.step(self._actions)
        observations, rewards, terminated, truncated, info = step
        ended = terminated | truncated
        infos: list[Info] = [{"illegal": illegal} for illegal in info["illegal"].tolist()]
        for slot in np.flatnonzero(ended).tolist():
            infos[slot] |= {name: info[name][slot] for name in ("outcome", "opponent", "details")}
            infos[slot]["terminal_observation"] = observations[slot].copy()
            infos[slot]["TimeLimit.truncated"] = bool(truncated[slot])
            infos[slot]["is_success"] = info["outcome"][slot] == "win"
        if ended.any():
            observations = self._dense.observations(self._games.reset_ended())
        return observations, rewards, ended, infos

    def close(self) -> None:
        self._games.close()

    def get_images(self) -> Sequence[Any]:
        return self._games.render() or [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self._games, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise InputError(f'The games of a batch share one engine: "{attr_name}" cannot be set.')

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise InputError(f'A batch has action_masks for each game, but no "{method_name}".')
        masks = self._games.action_masks()
        return [masks[slot] for slot in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

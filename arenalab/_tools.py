"""The public calls that need an optional library."""

from importlib.util import find_spec
from typing import Any

import gymnasium

from arenalab.sims.games import named_scenario


def sb3_vec_env(env_id: str, n_envs: int, *, seed: int | None = None, **settings: Any) -> Any:
    """A batch of games in one engine, as a monitored Stable-Baselines3 `VecEnv`.

    Its observations are dense. `settings` are the keyword arguments of the environment.
    """
    _require("stable_baselines3", extra="sb3")
    from stable_baselines3.common.vec_env import VecMonitor

    from arenalab.sims.sb3 import BatchVecEnv

    games: Any = gymnasium.make_vec(env_id, n_envs, **settings).unwrapped
    batch = BatchVecEnv(games)
    batch.seed(seed)
    return VecMonitor(batch)


def pettingzoo_env(*, strict: bool = False, render_mode: str | None = None, **settings: Any) -> Any:
    """A Battlegrounds lobby as a PettingZoo AEC environment, with an agent in each seat.

    `settings` are the `heroes` and `rewards` of the scenario `lobby`.
    """
    _require("pettingzoo", extra="pettingzoo")
    from pettingzoo.utils import OrderEnforcingWrapper

    from arenalab.sims.battlegrounds.environment.all_seats import AllSeatsEnv

    scenario: Any = named_scenario("lobby", settings)
    return OrderEnforcingWrapper(AllSeatsEnv(scenario, strict=strict, render_mode=render_mode))


def _require(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise ModuleNotFoundError(
            f"This needs {module}. Install ArenaLab's extra for it: pip install '.[{extra}]' in a"
            " checkout, or with the wheel's path in place of the dot.",
            name=module,
        )

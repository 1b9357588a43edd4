"""What `gymnasium.make` and `gymnasium.make_vec` call."""

from typing import Any

from sims.environments import GameEnv, GameVectorEnv
from sims.games import named_scenario


def single(
    scenario: str, strict: bool = False, render_mode: str | None = None, **settings: Any
) -> GameEnv:
    """One game. `settings` override the scenario's own."""
    return GameEnv(named_scenario(scenario, settings), strict=strict, render_mode=render_mode)


def batched(
    scenario: str,
    num_envs: int,
    strict: bool = False,
    render_mode: str | None = None,
    **settings: Any,
) -> GameVectorEnv:
    """A batch of games. `settings` override the scenario's own."""
    chosen = named_scenario(scenario, settings)
    return GameVectorEnv(chosen, num_envs, strict=strict, render_mode=render_mode)


single.metadata = GameEnv.metadata  # type: ignore[attr-defined]  # Gymnasium looks here for render modes

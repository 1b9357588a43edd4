"""What `gymnasium.make` and `gymnasium.make_vec` call."""

from dataclasses import replace
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from arenalab._registration import ENVIRONMENT_IDS
from arenalab.sims.dense import DenseVectorObservation
from arenalab.sims.environments import DenseGameEnv, GameEnv, GameVectorEnv
from arenalab.sims.games import base_scenario, named_scenario
from arenalab.sims.simulator import Scenario


def single(
    scenario: str,
    strict: bool = False,
    render_mode: str | None = None,
    dense: bool = False,
    **settings: Any,
) -> GameEnv:
    """One game. `settings` override the scenario's own."""
    kind = DenseGameEnv if dense else GameEnv
    return kind(named_scenario(scenario, settings), strict=strict, render_mode=render_mode)


def batched(
    scenario: str,
    num_envs: int,
    strict: bool = False,
    render_mode: str | None = None,
    dense: bool = False,
    **settings: Any,
) -> GameVectorEnv | DenseVectorObservation:
    """A batch of games. `settings` override the scenario's own."""
    chosen = named_scenario(scenario, settings)
    games = GameVectorEnv(chosen, num_envs, strict=strict, render_mode=render_mode)
    return DenseVectorObservation(games) if dense else games


single.metadata = GameEnv.metadata  # type: ignore[attr-defined]  # Gymnasium looks here for render modes


def environment_spec(scenario: Scenario) -> EnvSpec:
    """What `gymnasium.make` takes to build this very scenario again."""
    base = base_scenario(scenario.game, scenario.model_dump()).name
    return replace(
        gymnasium.spec(ENVIRONMENT_IDS.get(base, ENVIRONMENT_IDS["lobby"])),
        kwargs={"scenario": base, **scenario.model_dump(mode="json")},
    )

"""The register of games. A game's code is imported only when it is first needed."""

import json
import pkgutil
from collections.abc import Callable, Mapping
from typing import Any

from sims.simulator import Scenario

GAMES = {
    "nethack": "sims.nethack.scenario:ArenaScenario.model_validate",
    "battlegrounds": "sims.battlegrounds.scenario:restore_scenario",
}
"""For each game, the function that turns a scenario's stored settings back into the scenario."""


def scenario_from_json(game: str, settings: str) -> Scenario:
    """Undo `Scenario.model_dump_json`."""
    restore: Callable[[Mapping[str, Any]], Scenario] = pkgutil.resolve_name(GAMES[game])
    return restore(json.loads(settings))

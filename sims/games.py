"""The registry of games. A game's code is imported only when it is first needed."""

import json
import pkgutil
from collections.abc import Mapping
from typing import Any

from arenalab._errors import InputError, did_you_mean
from arenalab._settings import overlay
from arenalab.sims.simulator import Scenario

GAMES = {
    "nethack": "arenalab.sims.nethack.scenario:SCENARIOS",
    "battlegrounds": "arenalab.sims.battlegrounds.environment.scenario:SCENARIOS",
}
"""For each game, where to find its built-in scenarios by name."""


def named_scenario(name: str, changes: Mapping[str, Any]) -> Scenario:
    """A built-in scenario of any game, with some of its settings changed."""
    known: list[str] = []
    for game in GAMES:
        scenarios = _built_in(game)
        if name in scenarios:
            return scenarios[name].parse(overlay(scenarios[name].model_dump(), changes), name)
        known += scenarios
    hint = did_you_mean(name, known) or f" The built-in ones are {', '.join(known)}."
    raise InputError(f'There is no scenario "{name}".{hint}')


def base_scenario(game: str, settings: Mapping[str, Any]) -> Scenario:
    """Of the built-in scenarios that have these settings, the one of their name, or the first."""
    scenarios = _built_in(game).values()
    alike = [one for one in scenarios if settings.keys() <= type(one).model_fields.keys()]
    return min(alike or scenarios, key=lambda one: one.name != settings["name"])


def scenario_from_json(game: str, settings: str) -> Scenario:
    """Undo `Scenario.model_dump_json`."""
    keys = json.loads(settings)
    return base_scenario(game, keys).model_validate(keys)


def _built_in(game: str) -> Mapping[str, Scenario]:
    scenarios: Mapping[str, Scenario] = pkgutil.resolve_name(GAMES[game])
    return scenarios

"""Policies that a profile names but only the warehouse can supply: champions, and models by id."""

from functools import partial

from arenalab.analysis.champions import defender, last_challenger
from arenalab.experiments import players
from arenalab.experiments.lab import Lab
from arenalab.experiments.plan import PolicyFactory
from arenalab.warehouse.reading.models import verified_model
from arenalab.warehouse.store import Warehouse


def champion_id(lab: Lab, game: str, scenario: str) -> str | None:
    """The model that held the scenario's title before this run."""
    title = _title_of(lab, game, scenario)
    holder = defender(lab.store, lab.partition, title) if title else None
    return holder.model_id if holder else None


def last_challenger_id(lab: Lab, game: str, scenario: str) -> str | None:
    """The model of the scenario's previous duel, or the champion if that one clearly lost."""
    title = _title_of(lab, game, scenario)
    return last_challenger(lab.store, lab.partition, title) if title else None


def _title_of(lab: Lab, game: str, scenario: str) -> str | None:
    """The `scenario_id` whose champion plays this scenario, if the profile crowns one."""
    for trial in lab.profile.game(game).trials:
        if trial.scenario.name == scenario and trial.trained_on:
            return _title_of(lab, game, trial.trained_on)
        if trial.scenario.name == scenario and trial.selection_episodes:
            with trial.scenario.open(1) as simulator:
                return simulator.scenario_id
    return None


def model_bytes(store: Warehouse, model_id: str) -> bytes:
    """A published model's file."""
    return verified_model(store, model_id).read_bytes()


def model_factory(store: Warehouse, model_id: str, epsilon: float = 0) -> PolicyFactory:
    """The policy of a published model, which acts at random a fraction `epsilon` of the time."""
    return partial(players.learned, model_bytes(store, model_id), epsilon)

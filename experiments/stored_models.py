"""Policies that a profile names but only the warehouse can supply: champions, and models by id."""

from functools import partial

from arenalab.analysis.champions import defender
from arenalab.experiments import players
from arenalab.experiments.lab import Lab
from arenalab.experiments.plan import PolicyFactory
from arenalab.warehouse.models import verified_model
from arenalab.warehouse.store import Warehouse


def champion_id(lab: Lab, game: str, scenario: str) -> str | None:
    """The model that held the scenario's title before this run."""
    for trial in lab.profile.game(game).trials:
        if trial.scenario.name == scenario and trial.trained_on:
            return champion_id(lab, game, trial.trained_on)
        if trial.scenario.name == scenario and trial.selection_episodes:
            with trial.scenario.open(1) as simulator:
                holder = defender(lab.store, lab.partition, simulator.scenario_id)
            return holder.model_id if holder else None
    return None


def model_bytes(store: Warehouse, model_id: str) -> bytes:
    """A published model's file."""
    return verified_model(store, model_id).read_bytes()


def model_factory(store: Warehouse, model_id: str, epsilon: float = 0) -> PolicyFactory:
    """The policy of a published model, which acts at random a fraction `epsilon` of the time."""
    return partial(players.learned, model_bytes(store, model_id), epsilon)

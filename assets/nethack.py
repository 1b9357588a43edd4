"""The NetHack arena's assets."""

from arenalab.analysis.results import derive
from arenalab.assets.experiment import experiment
from arenalab.assets.publishing import published
from arenalab.experiments.lab import Lab
from arenalab.warehouse.store import Stage

fights = experiment("nethack")


@published("nethack", ["nethack_results"], after=[fights.evaluation])
def nethack_results(run: Lab, stage: Stage) -> None:
    """One row per scenario, policy and monster: win rates with their intervals."""
    derive(run.store, stage.part(), "nethack_results")


nethack_assets = [*fights, nethack_results]

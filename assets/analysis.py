"""The assets that draw conclusions from a run's results."""

from typing import Literal

from dagster import AssetsDefinition

from arenalab.analysis import results
from arenalab.assets.battlegrounds import battlegrounds_turn_results, lobbies
from arenalab.assets.experiment import Experiment
from arenalab.assets.nethack import fights, nethack_results
from arenalab.assets.publishing import published
from arenalab.experiments.lab import Lab
from arenalab.warehouse.store import Stage


def _model_scores(game: Literal["nethack", "battlegrounds"], tried: Experiment) -> AssetsDefinition:
    after = [tried.selection, tried.evaluation]

    @published(game, ["model_scores"], after=after, name=f"{game}_model_scores")
    def model_scores(run: Lab, stage: Stage) -> None:
        """One row per model: its selection return, and its fitted-Q estimate beside the real."""
        results.score_models(run.store, stage.part(), game)

    return model_scores


@published("nethack", ["nethack_action_shares"], after=[fights.evaluation])
def nethack_action_shares(run: Lab, stage: Stage) -> None:
    """One row per policy, monster and action, counted as in the paper's Figure 3."""
    results.count_actions(run.store, stage.part())


@published("nethack", ["paper_claims"], after=[nethack_results, nethack_action_shares])
def nethack_paper_claims(run: Lab, stage: Stage) -> None:
    """One row per claim in the NetHack paper's results, tested against this run."""
    results.judge_nethack_paper(run.store, stage.part())


@published("battlegrounds", ["paper_claims"], after=[battlegrounds_turn_results])
def battlegrounds_paper_claims(run: Lab, stage: Stage) -> None:
    """One row per claim in the Battlegrounds paper's results, tested against this run."""
    results.judge_battlegrounds_paper(run.store, stage.part())


analysis_assets = [
    _model_scores("nethack", fights),
    nethack_action_shares,
    nethack_paper_claims,
    _model_scores("battlegrounds", lobbies),
    battlegrounds_paper_claims,
]

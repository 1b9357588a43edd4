"""The NetHack arena's assets."""

from arenalab.analysis.nethack.monsters import list_monsters
from arenalab.analysis.results import count_actions, derive, judge_nethack_paper
from arenalab.assets.experiment import experiment
from arenalab.assets.publishing import published
from arenalab.assets.reporting import report
from arenalab.experiments.lab import Lab
from arenalab.warehouse.store import Stage

fights = experiment("nethack")


@published("nethack", ["nethack_results"], after=[fights.evaluation])
def nethack_results(run: Lab, stage: Stage) -> None:
    """One row per scenario, policy and monster: win rates with their intervals."""
    derive(run.store, stage.part(), "nethack_results")


@published("nethack", ["nethack_dungeon_results"], after=[fights.evaluation])
def nethack_dungeon_results(run: Lab, stage: Stage) -> None:
    """One row per policy and monster, role or depth: failure rates with their intervals."""
    derive(run.store, stage.part(), "nethack_dungeon_results")


@published("nethack", ["nethack_action_shares"], after=[fights.evaluation])
def nethack_action_shares(run: Lab, stage: Stage) -> None:
    """One row per policy, monster and action, counted as in the paper's Figure 3."""
    count_actions(run.store, stage.part())


@published("nethack", ["nethack_monsters"], after=[fights.evaluation])
def nethack_monsters(run: Lab, stage: Stage) -> None:
    """One row per scenario and monster: the difficulty that NetHack gives it."""
    list_monsters(run.store, stage.part())


@published("nethack", ["paper_claims"], after=[nethack_results, nethack_action_shares])
def nethack_paper_claims(run: Lab, stage: Stage) -> None:
    """One row per claim in the NetHack paper's results, tested against this run."""
    judge_nethack_paper(run.store, stage.part())


nethack_assets = [
    *fights,
    nethack_results,
    nethack_dungeon_results,
    nethack_action_shares,
    nethack_monsters,
    nethack_paper_claims,
]
nethack_assets.append(report("nethack", nethack_assets))

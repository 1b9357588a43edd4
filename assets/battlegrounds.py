"""The Battlegrounds assets."""

from arenalab.analysis.results import derive, judge_battlegrounds_paper
from arenalab.assets import history
from arenalab.assets.experiment import LOGS, MODELS, experiment
from arenalab.assets.publishing import published
from arenalab.assets.recorded import recorded_games
from arenalab.assets.reporting import report
from arenalab.assets.study import battlegrounds_study
from arenalab.experiments.comparing import compare_on_turns
from arenalab.experiments.lab import Lab
from arenalab.experiments.playing import play_matches
from arenalab.experiments.value import night
from arenalab.warehouse.store import Stage

lobbies = experiment("battlegrounds")
earlier_self_play, reigning_network = history.value_loop(night.GAME_ASSETS)


@published("battlegrounds", [night.SELF_PLAY], reads=[reigning_network])
def battlegrounds_self_play(run: Lab, stage: Stage) -> None:
    """One row per game of the champion value network, among itself, earlier ones and scripts."""
    night.play_itself(run, stage)


@published(
    "battlegrounds",
    (*MODELS, night.SELF_PLAY, night.LADDER),
    after=[battlegrounds_self_play],
    reads=[earlier_self_play, reigning_network],
)
def battlegrounds_value_models(run: Lab, stage: Stage) -> None:
    """One row per value network that went on from the last, with its games and its ladder."""
    night.train(run, stage)


@published(
    "battlegrounds",
    ("champions", night.DUELS),
    after=[battlegrounds_value_models],
    reads=[reigning_network],
)
def battlegrounds_value_champions(run: Lab, stage: Stage) -> None:
    """One row: the profile's value network, once the day's has challenged it."""
    night.challenge_network(run, stage)


@published("battlegrounds", LOGS, after=[battlegrounds_value_models], reads=[reigning_network])
def battlegrounds_value_episodes(run: Lab, stage: Stage) -> None:
    """One row per game of the day's value network, as `mcts`, on the evaluation seeds."""
    play_matches(run, stage, night.evaluation_matches(run, stage), "evaluation")


@published(
    "battlegrounds",
    ["battlegrounds_lobby_results"],
    after=[lobbies.evaluation, battlegrounds_value_episodes],
)
def battlegrounds_lobby_results(run: Lab, stage: Stage) -> None:
    """One row per policy and field: its places in whole eight-player games."""
    derive(run.store, stage.part(), "battlegrounds_lobby_results")


@published("battlegrounds", LOGS)
def battlegrounds_six_turn_episodes(run: Lab, stage: Stage) -> None:
    """One row per six-turn game of a search or a script, on the same taverns and opponents."""
    play_matches(run, stage, run.profile.six_turns, "evaluation")


@published(
    "battlegrounds",
    ["battlegrounds_turn_results"],
    after=[battlegrounds_six_turn_episodes],
    reads=[recorded_games],
)
def battlegrounds_turn_results(run: Lab, stage: Stage) -> None:
    """One row per turn and policy: the odds of the board that it took into battle."""
    free_part = compare_on_turns(run, stage)
    derive(run.store, stage.part(free_part), "battlegrounds_turn_results")


@published("battlegrounds", ["paper_claims"], after=[battlegrounds_turn_results])
def battlegrounds_paper_claims(run: Lab, stage: Stage) -> None:
    """One row per claim in the Battlegrounds paper's results, tested against this run."""
    judge_battlegrounds_paper(run.store, stage.part())


battlegrounds_assets = [
    *lobbies,
    earlier_self_play,
    reigning_network,
    battlegrounds_self_play,
    battlegrounds_value_models,
    battlegrounds_value_champions,
    battlegrounds_value_episodes,
    battlegrounds_lobby_results,
    battlegrounds_six_turn_episodes,
    battlegrounds_turn_results,
    battlegrounds_paper_claims,
    battlegrounds_study,
]
battlegrounds_assets.append(report("battlegrounds", battlegrounds_assets))

"""The assets that every game has: play, train online and offline, then evaluate."""

from typing import Literal, NamedTuple

from dagster import AssetsDefinition

from arenalab.analysis.results import score_models
from arenalab.assets import history
from arenalab.assets.publishing import published
from arenalab.experiments.lab import Lab
from arenalab.experiments.plan import GamePlan
from arenalab.experiments.playing import model_matches, play_matches
from arenalab.experiments.promotion import challenge_policies
from arenalab.experiments.training import train
from arenalab.warehouse.store import Stage

LOGS = ("episodes", "steps")
MODELS = ("models", "training_curves")


class Experiment(NamedTuple):
    """One game's assets, in the order that they run."""

    earlier_nights: AssetsDefinition
    previous_champion: AssetsDefinition
    behaviour: AssetsDefinition
    online: AssetsDefinition
    offline: AssetsDefinition
    continued: AssetsDefinition
    selection: AssetsDefinition
    champions: AssetsDefinition
    evaluation: AssetsDefinition
    scores: AssetsDefinition


def experiment(game: Literal["nethack", "battlegrounds"]) -> Experiment:
    """The game's assets, each named after it."""

    nights, champion = history.earlier_nights(game), history.previous_champion(game)

    def plan(run: Lab) -> GamePlan:
        return run.profile.game(game)

    @published(game, LOGS, reads=[champion], name=f"{game}_behaviour_episodes")
    def behaviour(run: Lab, stage: Stage) -> None:
        """One row per episode that a fixed policy played for the offline learners."""
        play_matches(run, stage, plan(run).behaviour, "behaviour")

    @published(game, (*MODELS, *LOGS), reads=[champion], name=f"{game}_online_models")
    def online(run: Lab, stage: Stage) -> None:
        """One row per DQN trained by playing, with the episodes that it played."""
        train(run, stage, plan(run).learners_of("online_models"))

    @published(
        game, MODELS, after=[behaviour, online], reads=[nights], name=f"{game}_offline_models"
    )
    def offline(run: Lab, stage: Stage) -> None:
        """One row per model that d3rlpy trained from published episodes."""
        train(run, stage, plan(run).learners_of("offline_models"))

    @published(
        game,
        (*MODELS, *LOGS),
        after=[behaviour, online, offline],
        reads=[nights, champion],
        name=f"{game}_continued_models",
    )
    def continued(run: Lab, stage: Stage) -> None:
        """One row per model that went on from an earlier one, or from stored episodes."""
        train(run, stage, plan(run).learners_of("continued_models"))

    @published(
        game, LOGS, after=[online, offline], reads=[continued], name=f"{game}_selection_episodes"
    )
    def selection(run: Lab, stage: Stage) -> None:
        """One row per episode of a model on the seeds that choose between models."""
        play_matches(run, stage, model_matches(run, stage, plan(run), "selection"), "selection")

    @published(
        game, ("champions", *LOGS), after=[selection], reads=[champion], name=f"{game}_champions"
    )
    def champions(run: Lab, stage: Stage) -> None:
        """One row per scenario: the profile's champion, once the day's best has challenged it."""
        challenge_policies(run, stage, plan(run))

    @published(
        game,
        LOGS,
        after=[online, offline],
        reads=[continued, champion],
        name=f"{game}_evaluation_episodes",
    )
    def evaluation(run: Lab, stage: Stage) -> None:
        """One row per episode on the evaluation seeds, which are the same for every policy."""
        models = model_matches(run, stage, plan(run), "evaluation")
        play_matches(run, stage, [*plan(run).rivals, *models], "evaluation")

    @published(
        game,
        ["model_scores", "offline_results"],
        after=[selection, evaluation],
        name=f"{game}_model_scores",
    )
    def scores(run: Lab, stage: Stage) -> None:
        """One row per model: its returns, and how an offline one compares with its data."""
        score_models(run.store, stage.part(), game)

    return Experiment(
        nights,
        champion,
        behaviour,
        online,
        offline,
        continued,
        selection,
        champions,
        evaluation,
        scores,
    )

"""How policies compete: the run's best on the selection seeds duels on fresh ones."""

from functools import partial

from arenalab.experiments.lab import Lab
from arenalab.experiments.loop import challenge, entrants
from arenalab.experiments.plan import GamePlan, Match, StoredModel, Trial
from arenalab.experiments.playing import play_matches
from arenalab.experiments.titles import Contender, policy_title
from arenalab.sims.measures import SURVIVAL_RATE
from arenalab.sims.simulator import Scenario
from arenalab.warehouse.store import Stage
from arenalab.warehouse.tables.queries import parquet_files, scratch_database
from arenalab.warehouse.writing.staging import staged_files


def challenge_policies(lab: Lab, stage: Stage, plan: GamePlan) -> None:
    """Stage a row of `champions` for each scenario with models, and the duels behind them."""
    for trial in plan.trials:
        game, scenario = trial.scenario.game, trial.scenario.name
        if trial.selection_episodes and (best := _best(lab, trial.scenario)):
            challenge(lab, stage, policy_title(lab, game, scenario), best, partial(duel, trial))


def duel(
    trial: Trial, lab: Lab, stage: Stage, challenger: Contender, defender: Contender
) -> list[float]:
    """Both play the same seeds: past those that chose the challenger, which flatter it."""
    scenario, episodes = trial.scenario, trial.selection_episodes
    matches = [
        Match(scenario, model.player, StoredModel(model.model_id), episodes, skipped_seeds=episodes)
        for model in (challenger, defender)
    ]
    stage.keeps_steps = trial.log_selection_steps
    play_matches(lab, stage, matches, "selection")
    query = f"""
        WITH duel AS (
            SELECT *, {_score(scenario)} AS score FROM episodes WHERE outcome <> 'engine_error'
        )
        SELECT one.score - other.score
        FROM duel AS one JOIN duel AS other USING (scenario, seed)
        WHERE one.model_id = ? AND other.model_id = ? ORDER BY seed"""
    files = parquet_files(staged_files(stage.folder), "episodes")
    with scratch_database(episodes=files) as connection:
        rows = connection.execute(query, [challenger.model_id, defender.model_id]).fetchall()
    return [gain for (gain,) in rows]


def _score(scenario: Scenario) -> str:
    """What an episode counts for, in SQL. Where failures are the measure, nothing else counts."""
    if scenario.measure is SURVIVAL_RATE:
        return "(outcome IN ('win', 'escaped'))::DOUBLE"
    return "total_reward"


def _best(lab: Lab, scenario: Scenario) -> Contender | None:
    """The run's model with the best mean score, if any has played selection seeds."""
    batch = lab.store.ledger().published(lab.partition).get(f"{scenario.game}_selection_episodes")
    if not (files := batch and batch.files_of("episodes")):
        return None
    query = f"""SELECT model_id, avg({_score(scenario)}) FROM episodes
        WHERE outcome <> 'engine_error' GROUP BY ALL"""
    with scratch_database(episodes=lab.store.verified(files)) as connection:
        scores = dict(connection.execute(query).fetchall())
    tried = [model for model in entrants(lab, scenario.name) if model.model_id in scores]
    return max(tried, key=lambda model: scores[model.model_id], default=None)

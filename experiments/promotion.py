"""The nightly challenge for a profile's championship."""

import json

from arenalab.analysis.champions import challenger, defender, judge
from arenalab.experiments.lab import Lab
from arenalab.experiments.plan import GamePlan, Match
from arenalab.experiments.playing import play_matches
from arenalab.experiments.stored_models import model_factory
from arenalab.warehouse.reading.models import model_file
from arenalab.warehouse.store import Stage


def challenge(lab: Lab, stage: Stage, plan: GamePlan) -> None:
    """Stage a row of `champions` for each scenario with models, and the duels behind them."""
    duels, matches = [], []
    for trial in plan.trials:
        scenario, episodes = trial.scenario, trial.selection_episodes
        challenging = challenger(lab.store, stage.partition, scenario.name) if episodes else None
        if challenging is None:
            continue
        defending = defender(lab.store, stage.partition, challenging.scenario_id)
        duels.append((scenario, challenging, defending))
        for model in (challenging, defending) if defending else ():
            # Past the seeds that chose the challenger, on which it is likely to have been lucky.
            factory = model_factory(lab.store, model.model_id)
            matches.append(Match(scenario, model.player, factory, episodes, skipped_seeds=episodes))
    play_matches(lab, stage, matches, "selection")
    rows = [
        {"game": scenario.game, "scenario": scenario.name} | judge(stage, challenging, defending)
        for scenario, challenging, defending in duels
    ]
    for row in rows:
        stage.uses.update(
            [model_file(row["model_id"]), *json.loads(row["lineage"]).get("files", ())]
        )
    if rows:
        stage.part().write_rows("champions", rows)

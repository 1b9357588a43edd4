"""Staging the comparison of policies on recorded games, or on scripted ones if there are none."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from arenalab.analysis.battlegrounds.recorded import stored_games
from arenalab.experiments.lab import Lab
from arenalab.experiments.plan import TurnComparison
from arenalab.experiments.value.networks import with_network
from arenalab.experiments.workers import Progress, Task, progress_log
from arenalab.sims.battlegrounds.advice.recorded.comparison import Comparison
from arenalab.sims.battlegrounds.advice.recorded.scripted import scripted_game
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.recorded.record import Game
from arenalab.sims.seeds import episode_seeds
from arenalab.warehouse.store import Stage
from arenalab.warehouse.writing.staging import Part

_GAMES_PER_TASK = 3


def compare_on_turns(lab: Lab, stage: Stage) -> int:
    """Stage rows of `battlegrounds_turn_results`, and return the first part number left free."""
    plan, partition = lab.profile.turn_comparison, stage.partition
    if not plan.policies:
        return 0
    policies = {
        name: policy if isinstance(policy, str) else with_network(lab.store, stage, policy)
        for name, policy in plan.policies.items()
    }
    plan = replace(plan, policies=policies)
    stored = stored_games(lab.store).values()
    games = [Game.from_json(rows.game["record"]) for rows in stored if rows.game["usable_turns"]]
    games = [game for game in games if Comparison(load_patch(), game, plan.battles, 0).turns]
    if not games:
        progress_log.info(
            "%s: no imported game has a usable turn, so the games are scripted. "
            "`arenalab import` adds real ones.",
            stage.asset,
        )
        seeds = episode_seeds("evaluation", partition.run_seed, str(partition.day))
        games = [scripted_game(seed) for seed in seeds[: plan.scripted_games]]
    shares = [games[i : i + _GAMES_PER_TASK] for i in range(0, len(games), _GAMES_PER_TASK)]
    tasks = [
        Task(partial(_compare, plan, share), len(share), "the recorded turns") for share in shares
    ]
    lab.workers.run(stage, tasks, anywhere=True)
    return len(tasks)


def _compare(plan: TurnComparison, games: Sequence[Game], part: Part, progress: Progress) -> None:
    rows = []
    for done, game in enumerate(games, 1):
        comparison = Comparison(load_patch(), game, plan.battles, part.partition.run_seed)
        played = {name: comparison.same_position(policy) for name, policy in plan.policies.items()}
        # The six-turn episodes are the carried protocol's scripted games.
        source = "scripted" if game.origin == "scripted" else "recorded"
        if source == "recorded":
            for name, policy in plan.policies.items():
                played[name] = chain(played[name], comparison.carried(policy))
            played["human"] = comparison.as_played()
        for name, turns in played.items():
            labels = {"source": source, "policy": name, "variant": "default"}
            model_id = getattr(plan.policies.get(name), "model_id", None)
            rows += [row | labels | {"model_id": model_id} for row in turns]
        progress(done, len(games))
    part.write_rows("battlegrounds_turn_results", rows)

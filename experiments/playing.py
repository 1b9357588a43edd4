"""Playing matches into a staged batch."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Literal

from arenalab.experiments import players, user_code
from arenalab.experiments.failed_code import leave_out
from arenalab.experiments.lab import Lab
from arenalab.experiments.own_models import code_for
from arenalab.experiments.plan import CHAMPION, GamePlan, Match, StoredModel
from arenalab.experiments.stored_models import use_model
from arenalab.experiments.titles import policy_title
from arenalab.experiments.value.networks import with_its_network
from arenalab.experiments.workers import Progress, Task, progress_log
from arenalab.sims.episodes import Episodes
from arenalab.sims.rollout import play
from arenalab.sims.seeds import Purpose, episode_seeds
from arenalab.sims.user_failures import UserCodeError
from arenalab.warehouse.reading.models import models_of
from arenalab.warehouse.store import Stage
from arenalab.warehouse.writing.staging import Part

_SLOTS = 256


def play_matches(lab: Lab, stage: Stage, matches: Iterable[Match], purpose: Purpose) -> None:
    """Stage every match's episodes."""
    partition, tasks, owners = stage.partition, [], []
    for match in _with_stored_models(lab, stage, matches):
        user_code.record(stage, match.player.policy, match.code)
        stream = f"{match.scenario.name} {match.player.policy}"
        seeds = episode_seeds(purpose, partition.run_seed, str(partition.day), stream)
        seeds = seeds[match.skipped_seeds :][: match.episodes]
        for first in range(0, len(seeds), match.per_task):
            share = seeds[first : first + match.per_task]
            fill, name = partial(_play, match, purpose, share), f"policy {match.player.policy}"
            tasks.append(Task(fill, len(share) / match.per_task, name))
            owners.append(match)
    for place, error in lab.workers.run(stage, tasks, anywhere=True).items():
        leave_out(stage, owners[place].scenario, owners[place].player, error)


def model_matches(
    lab: Lab, stage: Stage, plan: GamePlan, purpose: Literal["selection", "evaluation"]
) -> Iterator[Match]:
    """A match for each of the partition's models in each trial of its scenario."""
    for trial in plan.trials:
        stage.keeps_steps = purpose != "selection" or trial.log_selection_steps
        episodes = trial.selection_episodes if purpose == "selection" else trial.evaluation_episodes
        for model in models_of(lab.store, stage.partition, trial.trained_on or trial.scenario.name):
            yield Match(trial.scenario, model, StoredModel(str(model.model_id)), episodes)


def _with_stored_models(lab: Lab, stage: Stage, matches: Iterable[Match]) -> Iterator[Match]:
    """A champion's match is passed over while there is no champion."""
    for match in matches:
        if not isinstance(stored := match.factory, StoredModel):
            yield with_its_network(lab.store, stage, match)
            continue
        game, name = match.scenario.game, match.scenario.name
        is_title = stored.name == CHAMPION
        model_id = policy_title(lab, game, name).start(CHAMPION) if is_title else stored.name
        if model_id is None:
            who = match.player.policy
            progress_log.info("%s: %s has no champion yet, so %s rests.", stage.asset, name, who)
            continue
        file = use_model(lab.store, stage, model_id)
        for code in (named := code_for(lab.profile, file)):
            user_code.record(stage, match.player.policy, code)
        factory = partial(players.learned, file.read_bytes(), stored.epsilon, named)
        yield replace(match, player=replace(match.player, model_id=model_id), factory=factory)


def _play(match: Match, purpose: Purpose, seeds: range, part: Part, progress: Progress) -> None:
    played, factory = 0, match.factory
    assert not isinstance(factory, StoredModel)
    with (
        match.scenario.open(min(_SLOTS, len(seeds))) as simulator,
        part.episode_log(simulator, match.player, purpose) as log,
    ):

        def log_and_count(episodes: Episodes) -> None:
            nonlocal played
            log(episodes)
            played += len(episodes.summaries)
            progress(played, len(seeds))

        try:
            play(simulator, factory(simulator), seeds, log_and_count)
        except UserCodeError as error:
            raise error.of(f"Policy {match.player.policy}") from None

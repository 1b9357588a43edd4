"""Deciding what each of an asset's trainings starts from and learns from, and running them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq

from arenalab._errors import InputError
from arenalab.experiments import user_code
from arenalab.experiments.failed_code import leave_out
from arenalab.experiments.lab import Lab
from arenalab.experiments.memory import check_rows, in_turns, training_bytes
from arenalab.experiments.plan import (
    CHAMPION,
    LAST_CHALLENGER,
    MODEL_ID,
    OfflineLearner,
    OnlineLearner,
    Source,
    settings_hash,
)
from arenalab.experiments.retraining import to_train
from arenalab.experiments.stored_models import is_available, use_model
from arenalab.experiments.titles import Title, policy_title
from arenalab.experiments.training_task import TrainingTask, run_training
from arenalab.experiments.workers import Task, progress_log, usable_cores
from arenalab.learning.model_file import module_code
from arenalab.warehouse.ledger.integrity import DamageError
from arenalab.warehouse.reading.models import model_file, models_of
from arenalab.warehouse.reading.selection import EpisodeFilter, Selection, select
from arenalab.warehouse.store import Stage
from arenalab.warehouse.tables.queries import parquet_files
from arenalab.warehouse.writing.staging import model_name, staged_files

AnyLearner = OnlineLearner | OfflineLearner


def train(lab: Lab, stage: Stage, learners: Sequence[AnyLearner]) -> None:
    """Stage each learner's model, its curve and any episodes that it played.

    A learner that starts from another of these waits for it.
    """
    waiting = [learner for learner in to_train(lab, stage, learners) if _is_due(lab, learner)]
    while waiting:
        pending = {Source(learner.scenario.name, learner.player.policy) for learner in waiting}
        ready = [learner for learner in waiting if pending.isdisjoint(learner.start)]
        waiting = [learner for learner in waiting if learner not in ready]
        tasks = [_prepare(lab, stage, learner) for learner in ready]
        work = [
            Task(partial(run_training, task), task.cost, f"learner {task.learner.player.policy}")
            for task in tasks
        ]
        turns = in_turns([_memory(task) for task in tasks], usable_cores())
        if len(turns) > 1:
            progress_log.info("%s: its learners take turns, to fit in memory.", stage.asset)
        for turn in turns:
            for place, error in lab.workers.run(stage, [work[place] for place in turn]).items():
                leave_out(stage, ready[turn[place]].scenario, ready[turn[place]].player, error)


def _memory(task: TrainingTask) -> int:
    learner, rows = task.learner, task.episodes.steps if task.episodes else 0
    if isinstance(learner, OnlineLearner):
        rows += min(learner.settings.replay_size, learner.settings.steps)
    return training_bytes(learner.scenario, rows)


def _is_due(lab: Lab, learner: AnyLearner) -> bool:
    if learner.when == "always":
        return True
    crowned = policy_title(lab, learner.scenario.game, learner.scenario.name).champion is not None
    return crowned == (learner.when == "with_champion")


def _prepare(lab: Lab, stage: Stage, learner: AnyLearner) -> TrainingTask:
    scenario = learner.scenario
    trials = [t for t in lab.profile.game(scenario.game).trials if t.scenario.name == scenario.name]
    most = max((trial.selection_episodes for trial in trials), default=0)
    learner = replace(learner, curve_episodes=min(learner.curve_episodes, most))
    if isinstance(learner, OnlineLearner) and learner.settings.practice:
        _check_practice(learner)
    user_code.record(stage, learner.player.policy, learner.code)
    lineage: dict[str, object] = {"user_code": learner.code.hash} if learner.code else {}
    start = _start(lab, stage, learner)
    if start:
        lineage["parent"] = start.stem
    selection = None
    wanted = learner.data if isinstance(learner, OfflineLearner) else learner.replay
    if isinstance(wanted, EpisodeFilter):
        wanted = _within_run(lab, wanted)
        if selection := _episodes(lab, stage, learner, wanted):
            if isinstance(learner, OfflineLearner):
                check_rows(learner.player.policy, scenario, selection.steps, "data.max_steps")
            lineage |= {"filter": wanted.model_dump(mode="json"), **selection.lineage()}
            stage.uses.update(selection.lineage()["files"])
    return TrainingTask(learner, lab.store.home, start, selection, lineage, _upstream(lab, learner))


def _upstream(lab: Lab, learner: AnyLearner) -> dict[str, str]:
    """By name, a hash of the settings and code of each policy of the run that it needs."""
    found: dict[str, list[object]] = {}
    for one in lab.profile.game(learner.scenario.game).upstream(learner):
        found.setdefault(one.player.policy, []).extend([one, one.code and one.code.hash])
    return {name: settings_hash(work) for name, work in sorted(found.items())}


def _check_practice(learner: OnlineLearner) -> None:
    with learner.scenario.open(1) as real, learner.practised.open(1) as practised:
        if real.spec.vocabulary.id != practised.spec.vocabulary.id:
            raise InputError(
                f"Learner {learner.player.policy} in {learner.scenario.name}: practice changes "
                "the features or the actions. Train in a scenario of its own, and use models_of."
            )


def _within_run(lab: Lab, wanted: EpisodeFilter) -> EpisodeFilter:
    """A learner sees its own profile's and run seed's episodes by default, and no later day's."""
    partition = lab.partition
    bounds = {
        "profiles": wanted.profiles or (partition.profile,),
        "run_seeds": wanted.run_seeds or (partition.run_seed,),
        "last_day": min(wanted.last_day or partition.day, partition.day),
    }
    return wanted.model_copy(update=bounds)


def _episodes(
    lab: Lab, stage: Stage, learner: AnyLearner, wanted: EpisodeFilter
) -> Selection | None:
    """An online learner can do without them."""
    with learner.scenario.open(1) as simulator:
        scenario_id = simulator.scenario_id
    try:
        return select(lab.store, learner.scenario.name, wanted, scenario_id)
    except InputError as error:
        if isinstance(learner, OfflineLearner) or isinstance(error, DamageError):
            raise
        progress_log.info("%s: %s has no replay. %s", stage.asset, learner.player.policy, error)
        return None


def _start(lab: Lab, stage: Stage, learner: AnyLearner) -> Path | None:
    """The file of the first of the learner's sources that exists."""
    for source in learner.start:
        if MODEL_ID.fullmatch(source.name):
            if not is_available(lab.store, source.name):
                raise InputError(f'{learner.player.policy}: start: no model "{source.name}".')
            return use_model(lab.store, stage, source.name)
        if source.name in (CHAMPION, LAST_CHALLENGER):
            title = policy_title(lab, learner.scenario.game, source.scenario)
            for model_id in _title_starts(title, source.name):
                if module_code(lab.store.home / model_file(model_id)) is None:
                    return use_model(lab.store, stage, model_id)
        elif trained := _trained_in_this_run(lab, stage, source):
            return trained
    if learner.start:
        who = f"{learner.player.policy} in {learner.scenario.name}"
        progress_log.info("%s: %s has no model to start from, so starts anew.", stage.asset, who)
    return None


def _title_starts(title: Title, name: str) -> Iterator[str]:
    """The model that `name` means, then the earlier champions: a user's module starts nothing."""
    if model_id := title.start(name):
        yield model_id
        yield from (holder.model_id for holder in title.holders())
        if title.kind.first_champion:
            yield title.kind.first_champion.model_id


def _trained_in_this_run(lab: Lab, stage: Stage, source: Source) -> Path | None:
    wanted = {"scenario": source.scenario, "policy": source.name, "variant": "default"}
    for file in parquet_files(staged_files(stage.folder), "models"):
        for row in pq.read_table(file, partitioning=None).to_pylist():
            if wanted.items() <= row.items():
                return stage.folder / model_name(row["model_id"])
    replaced = lab.store.ledger().published(lab.partition).get(stage.asset)
    for model in models_of(lab.store, lab.partition, source.scenario):
        file = model_file(str(model.model_id))
        is_current = replaced is None or file not in replaced.files
        if (model.policy, model.variant) == (source.name, "default") and is_current:
            return use_model(lab.store, stage, str(model.model_id))
    return None

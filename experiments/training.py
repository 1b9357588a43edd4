"""Training models into a staged batch. Torch is imported only in the worker processes."""

import json
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arenalab.experiments.lab import Lab
from arenalab.experiments.plan import OfflineLearner, OnlineLearner
from arenalab.experiments.retraining import to_train
from arenalab.experiments.workers import Progress, Task
from arenalab.sims.seeds import episode_seeds, named_seed
from arenalab.warehouse.selection import Selection, select
from arenalab.warehouse.staging import Part
from arenalab.warehouse.store import Stage

if TYPE_CHECKING:
    from arenalab.learning.training import Training

Learner = OnlineLearner | OfflineLearner


def train_by_playing(lab: Lab, stage: Stage, learners: Sequence[OnlineLearner]) -> None:
    """Stage each learner's model, its curve and the episodes that it played."""
    tasks = [
        Task(
            partial(_train_online, learner, lab.store.home),
            learner.settings.steps,
            f"learner {learner.player.policy}",
        )
        for learner in to_train(lab, stage, learners)
    ]
    lab.workers.run(stage, tasks)


def train_from_logs(lab: Lab, stage: Stage, learners: Sequence[OfflineLearner]) -> None:
    """Stage each learner's model and curve. It sees its own run seed's data, up to its day."""
    partition, tasks = stage.partition, []
    scenario_ids: dict[str, str] = {}
    for learner in to_train(lab, stage, learners):
        scenario, data = learner.scenario, learner.data
        if scenario.name not in scenario_ids:
            with scenario.open(1) as simulator:
                scenario_ids[scenario.name] = simulator.scenario_id
        bounds = {
            "profiles": data.profiles or (partition.profile,),
            "run_seeds": data.run_seeds or (partition.run_seed,),
            "last_day": min(data.last_day or partition.day, partition.day),
        }
        data = data.model_copy(update=bounds)
        selection = select(lab.store, scenario.name, data, scenario_ids[scenario.name])
        lineage = {"filter": data.model_dump(mode="json"), **selection.lineage()}
        stage.uses.update(lineage["files"])
        cost = learner.settings.updates + learner.settings.fqe_updates
        fill = partial(_train_offline, learner, selection, lineage)
        tasks.append(Task(fill, cost, f"learner {learner.player.policy}"))
    lab.workers.run(stage, tasks)


def _train_online(learner: OnlineLearner, home: Path, part: Part, progress: Progress) -> None:
    from arenalab.learning.online import train_online

    started, partition, player = time.monotonic(), part.partition, learner.player
    stream = f"{learner.scenario.name} {player.policy} {player.variant}"
    seeds = episode_seeds("online", partition.run_seed, str(partition.day), stream)
    lineage = {"first_seed": seeds[0], "steps": learner.settings.steps}
    with (
        learner.scenario.open(learner.settings.actors) as simulator,
        part.episode_log(simulator, player, "online") as log,
    ):
        training = train_online(
            simulator,
            learner.settings,
            seeds=seeds,
            seed=_seed(part, learner),
            log=log,
            progress=progress,
            checkpoint=_checkpoint(home, part, learner, simulator.scenario_id),
        )
        _stage_model(part, learner, training, simulator.scenario_id, lineage, started)


def _train_offline(
    learner: OfflineLearner,
    selection: Selection,
    lineage: Mapping[str, Any],
    part: Part,
    progress: Progress,
) -> None:
    from arenalab.learning.offline import train_offline

    started = time.monotonic()
    training = train_offline(
        selection.spec,
        selection.chunks(),
        learner.settings,
        seed=_seed(part, learner),
        progress=progress,
        checkpoint=_checkpoint(selection.home, part, learner, lineage),
    )
    _stage_model(part, learner, training, selection.scenario_id, lineage, started)


def _seed(part: Part, learner: Learner) -> int:
    names = (part.partition.run_seed, part.partition.day, learner.scenario.name)
    return named_seed("weights", *names, learner.player.policy, learner.player.variant) % 2**32


def _checkpoint(home: Path, part: Part, learner: Learner, data: object) -> Path:
    """A path that only this very training would choose, so that a killed one finds it again."""
    name = named_seed(part.partition, learner.player, learner.settings, data)
    path = home / "checkpoints" / f"{name:016x}"
    path.parent.mkdir(exist_ok=True)
    return path


def _stage_model(
    part: Part,
    learner: Learner,
    training: "Training",
    scenario_id: str,
    lineage: Mapping[str, Any],
    started: float,
) -> None:
    labels = {
        "game": learner.scenario.game,
        "scenario": learner.scenario.name,
        "policy": learner.player.policy,
        "variant": learner.player.variant,
    }
    file = part.folder / f"model-{part.number}.safetensors"
    origin = part.partition.model_dump(mode="json") | labels | {"scenario_id": scenario_id}
    training.model.save(file, {**origin, **lineage})
    labels["model_id"], path = part.add_model(file)
    model = {
        "learning": "online" if isinstance(learner, OnlineLearner) else "offline",
        "path": path,
        "scenario_id": scenario_id,
        "settings": learner.settings.model_dump_json(),
        "lineage": json.dumps(lineage),
        "training_steps": lineage["steps"],
        "estimated_return": training.estimated_return,
        "training_seconds": time.monotonic() - started,
    }
    part.write_rows("models", [labels | model])
    points = [{"step": p.step, "metric": p.metric, "value": p.value} for p in training.curve]
    part.write_rows("training_curves", [labels | point for point in points])

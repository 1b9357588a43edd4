"""One training, from its inputs to its staged rows. Only this, in a worker, imports torch."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arenalab._errors import InputError
from arenalab._provenance import package_version
from arenalab.experiments.loop import stage_model
from arenalab.experiments.monitoring import TrainingMonitor
from arenalab.experiments.offline_data import offline_data
from arenalab.experiments.own_models import trust
from arenalab.experiments.plan import OfflineLearner, OnlineLearner, OwnAlgorithm
from arenalab.experiments.stored_models import weights_not_finite
from arenalab.experiments.workers import Progress
from arenalab.learning.model_file import module_code
from arenalab.sims.episodes import Episodes
from arenalab.sims.rollout import EpisodeLog, play
from arenalab.sims.seeds import episode_seeds, named_seed
from arenalab.sims.spec import Spec
from arenalab.sims.user_failures import UserCodeError, definition, failure_of
from arenalab.warehouse.reading.sampled import sampled_seeds
from arenalab.warehouse.reading.selection import Selection
from arenalab.warehouse.writing.staging import Part

if TYPE_CHECKING:
    from arenalab.learning.own_algorithm import OwnTraining
    from arenalab.learning.training import Training

_STEPS_PER_UPDATE = 100  # an offline update takes about as long as so many online steps
_TRIAL_EPISODES = 8


@dataclass(frozen=True)
class TrainingTask:
    """A learner, with what the run found for it."""

    learner: OnlineLearner | OfflineLearner
    home: Path
    start: Path | None
    """The file of the model to go on from."""
    episodes: Selection | None
    lineage: Mapping[str, Any]
    upstream: Mapping[str, str]
    """For the model's row: a hash of each policy of the run that it learns or starts from."""

    @property
    def cost(self) -> float:
        """Its rough length, in online steps."""
        if isinstance(self.learner, OnlineLearner):
            return self.learner.settings.steps
        settings = self.learner.settings
        return _STEPS_PER_UPDATE * (settings.updates + settings.fqe_updates)


def run_training(task: TrainingTask, part: Part, progress: Progress) -> None:
    """Train, and stage the model with its curve."""
    try:
        _train_and_stage(task, part, progress)
    except UserCodeError as error:
        raise error.of(f"Learner {task.learner.player.policy}") from None


def _train_and_stage(task: TrainingTask, part: Part, progress: Progress) -> None:
    from arenalab.learning.model import DivergedError, Model

    started, learner, partition = time.monotonic(), task.learner, part.partition
    names = (partition.run_seed, partition.day, learner.scenario.name)
    seed = named_seed("weights", *names, learner.player.policy, learner.player.variant) % 2**32
    # A path that only this very training would choose, so that a killed one finds it again.
    identity = named_seed(
        partition, learner.player, learner.settings, learner.scenario, task.lineage
    )
    if task.start and module_code(task.start) is not None:
        raise UserCodeError("cannot start from a torch module of your own, as its network differs")
    (checkpoints := task.home / "checkpoints").mkdir(exist_ok=True)
    with closing(TrainingMonitor(task.home, partition, learner)) as monitor:
        shared = {
            "seed": seed,
            "start": task.start and Model.load(task.start),
            "progress": progress,
            "monitor": monitor,
            "checkpoint": checkpoints / f"{identity:016x}",
        }
        try:
            if isinstance(learner, OnlineLearner):
                training, facts = _online(task, learner, part, shared)
            else:
                spec, episodes, facts = offline_data(learner, task.episodes)
                training, facts = (
                    _offline(learner, spec, episodes, shared),
                    {**task.lineage, **facts},
                )
            scenario_id = _try_out(training, learner)
        except DivergedError as error:
            if learner.own:
                raise failure_of(learner.own.code.load(), error) from None
            who = f"{learner.player.policy} in {learner.scenario.name}"
            raise InputError(f"Learner {who}: {error}") from None
    _stage_model(part, task, training, scenario_id, facts, time.monotonic() - started)


def _online(
    task: TrainingTask, learner: OnlineLearner, part: Part, shared: dict[str, Any]
) -> tuple["Training", dict[str, Any]]:
    from arenalab.learning.online import train_online

    partition, player, settings = part.partition, learner.player, learner.settings
    stream = f"{learner.scenario.name} {player.policy} {player.variant}"
    seeds = episode_seeds("online", partition.run_seed, str(partition.day), stream)
    lineage = dict(task.lineage)
    if task.episodes:
        lineage["replayed_steps"] = task.episodes.steps
        lineage["sampled"] = sampled_seeds(task.episodes.summaries())
    lineage |= {"first_seed": seeds[0], "steps": settings.steps}
    if learner.own:
        with _log_once_used(part, learner) as log:
            own = _own(learner.own, shared)
            training, lineage["steps"] = own.online(learner.practised, settings, seeds, log)
        return training, lineage
    with learner.practised.open(settings.actors) as simulator, ExitStack() as stack:
        log = None
        if learner.log_episodes:
            log = stack.enter_context(part.episode_log(simulator, player, "online"))
        replay = task.episodes.chunks() if task.episodes else ()
        training = train_online(simulator, settings, seeds=seeds, replay=replay, log=log, **shared)
        return training, lineage


def _offline(
    learner: OfflineLearner, spec: Spec, episodes: Iterable[Episodes], shared: dict[str, Any]
) -> "Training":
    from arenalab.learning.offline import train_offline

    if learner.own:
        return _own(learner.own, shared).offline(spec, episodes, learner.settings)
    return train_offline(spec, episodes, learner.settings, **shared)


def _own(own: OwnAlgorithm, shared: dict[str, Any]) -> "OwnTraining":
    from arenalab.learning.own_algorithm import OwnTraining

    options = {"algorithm": own.code.target, **own.options}
    given = {key: shared[key] for key in ("seed", "monitor", "progress")}
    return OwnTraining(own.code.load(), trust([own.code]), options, **given)


@contextmanager
def _log_once_used(part: Part, learner: OnlineLearner) -> Iterator[EpisodeLog | None]:
    """A user's algorithm may finish no episode, and a file without rows would be refused."""
    with learner.practised.open(1) as simulator, ExitStack() as stack:

        @cache
        def opened() -> EpisodeLog:
            return stack.enter_context(part.episode_log(simulator, learner.player, "online"))

        yield (lambda episodes: opened()(episodes)) if learner.log_episodes else None


def _try_out(training: "Training", learner: OnlineLearner | OfflineLearner) -> str:
    """Finite weights can still overflow, and a model that scores no number raises as it plays.

    Returns the id of the scenario that it played.
    """
    with learner.scenario.open(_TRIAL_EPISODES) as simulator:
        policy = training.model.policy(simulator.spec)
        play(simulator, policy, range(_TRIAL_EPISODES), lambda _: None)
        return simulator.scenario_id


def _stage_model(
    part: Part,
    task: TrainingTask,
    training: "Training",
    scenario_id: str,
    lineage: Mapping[str, Any],
    seconds: float,
) -> None:
    learner = task.learner
    labels = {
        "game": learner.scenario.game,
        "scenario": learner.scenario.name,
        "policy": learner.player.policy,
        "variant": learner.player.variant,
    }
    file = part.folder / f"model-{part.number}.safetensors"
    origin = part.partition.model_dump(mode="json") | labels | {"scenario_id": scenario_id}
    training.model.save(file, {**origin, **lineage, "package_version": package_version()})
    settings = learner.settings.model_dump(mode="json")
    # What the training really used, as the model that it starts from sets the architecture.
    settings |= {key: training.model.config.get(key, value) for key, value in settings.items()}
    if learner.own:
        if broken := weights_not_finite(file):
            place = definition(learner.own.code.load())
            raise UserCodeError(f"returned weights that are not finite, in {broken[0]}{place}")
        settings |= learner.own.options
    model = {
        "learning": "online" if isinstance(learner, OnlineLearner) else "offline",
        "scenario_id": scenario_id,
        "settings": settings,
        "lineage": {**lineage, "upstream": task.upstream, "start": [s.name for s in learner.start]},
        "training_steps": lineage["steps"],
        "estimated_return": training.estimated_return,
        "training_seconds": seconds,
    }
    stage_model(part, file, labels | model, training.curve)

"""The public calls that load and try policies."""

import json
import os
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arenalab._errors import InputError
from arenalab._model_files import Code, load_named, model_file
from arenalab.learning.packaged import PACKAGED, packaged_file
from arenalab.sims import user_policies
from arenalab.sims.episodes import Episodes
from arenalab.sims.games import named_scenario
from arenalab.sims.intervals import wilson
from arenalab.sims.rollout import play
from arenalab.sims.seeds import MAX_EPISODES, episode_seeds
from arenalab.sims.simulator import ENGINE_ERROR, Policy, Simulator
from arenalab.sims.spec import Spec
from arenalab.sims.user_failures import UserCodeError
from arenalab.warehouse.home import find_home, refuse_own_path

if TYPE_CHECKING:
    from arenalab.learning.model import Model

_SLOTS = 256
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Unmapped:
    """The names of a scenario's terms that an adapted model was not trained with."""

    features: tuple[str, ...] = ()
    """Nothing is known of these, and they are ignored."""
    actions: tuple[str, ...] = ()
    """Nothing is known of these, and they score as the mean action does."""
    features_by_parts: tuple[str, ...] = ()
    """These stand for the parts that they share with known terms, such as a monster's traits."""
    actions_by_parts: tuple[str, ...] = ()
    """The same for actions."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __str__(self) -> str:
        listed = [
            f"{kind.replace('_', ' ')} ({len(names)}): {', '.join(names[:_NAMES_SHOWN])}"
            + ", ..." * (len(names) > _NAMES_SHOWN)
            for kind, names in vars(self).items()
            if names
        ]
        return "; ".join(listed) or "none"


class ModelPolicy:
    """A trained model. Call it with an observation, single or batched, for its action."""

    batched = True

    def __init__(
        self, model: "Model", *, adapts: bool = False, unmapped: "Unmapped | None" = None
    ) -> None:
        self._adapts = adapts
        self.unmapped = unmapped or Unmapped()
        """What was new to it, if it was adapted."""
        self._model = self._trained = model
        self._is_module = hasattr(model, "module")
        self.game_spec: Spec = model.spec
        """The vocabulary and the sizes of the scenario that it plays."""
        self.config: Mapping[str, Any] = model.config
        """The settings that it was trained with."""
        self.lineage: Mapping[str, Any] = model.lineage
        """What it learned from, and which model it started from."""

    def reset(self, games: ArrayLike | None = None) -> None:
        """Call it as an episode starts, so that a module of your own forgets the last.

        With `games` it does nothing, as `new` then tells each call which of them start.
        """
        if self._is_module and games is None:
            self._model.reset()  # type: ignore[attr-defined]

    def __call__(
        self,
        observation: Mapping[str, NDArray[Any]],
        *,
        games: ArrayLike | None = None,
        new: ArrayLike | None = None,
        last_action: ArrayLike | None = None,
        last_reward: ArrayLike | None = None,
    ) -> Any:
        """The best legal action: an `int`, or an array for a batch.

        Only a module with a memory reads the keywords. Without them, each row is a game that goes
        on until `reset`.
        """
        told = dict(zip(user_policies.FACTS, (games, new, last_action, last_reward), strict=True))
        places = self.action_values(observation, **told).argmax(axis=-1)
        actions = np.take_along_axis(observation["legal"], places[..., None], axis=-1)[..., 0]
        return int(actions) if actions.ndim == 0 else actions

    def action_values(
        self, observation: Mapping[str, NDArray[Any]], **told: Any
    ) -> NDArray[np.float32]:
        """A score for each entry of the observation's `legal`, and -inf for its padding."""
        features, values, legal = (
            np.atleast_2d(observation[name]) for name in ("features", "values", "legal")
        )
        spec = self.game_spec
        if features.max() >= len(spec.vocabulary.features) or legal.max() >= len(
            spec.vocabulary.actions
        ):
            raise InputError(f"This observation is not of the model's scenario, {spec.scenario}.")
        told = {name: fact for name, fact in told.items() if self._is_module and fact is not None}
        scores = self._model.action_values(features, values, legal, **told)
        return scores.reshape(np.shape(observation["legal"]))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model's file. It replaces no other kind of file."""
        refuse_own_path(find_home(), Path(path).expanduser())
        self._model.save(path)

    def _fitted(self, spec: Spec) -> "ModelPolicy":
        """This policy for a scenario: adapted to it if that was asked for, or else checked."""
        if not self._adapts or spec.vocabulary.id == self.game_spec.vocabulary.id:
            self._model.check_fit(spec)
            return self

        from arenalab.learning.adaptation import adapt_model

        # From the model as it was trained, as an adaptation drops the terms that it does not need.
        made = adapt_model(self._trained, spec)
        features, actions = made.features, made.actions
        unmapped = Unmapped(
            features.unmapped, actions.unmapped, features.by_parts, actions.by_parts
        )
        if unmapped:
            warnings.warn(f"New to this model in {spec.scenario}: {unmapped}.", stacklevel=3)
        fitted = ModelPolicy(made.model, adapts=True, unmapped=unmapped)
        fitted._trained = self._trained
        return fitted


def load_policy(
    model: "str | os.PathLike[str] | Model",
    env: Any = None,
    *,
    adapt: bool = False,
    code: Code | Sequence[Code] = (),
    home: str | os.PathLike[str] | None = None,
) -> ModelPolicy:
    """A model as a policy: by its `model_id`, its file, or from a data set's `model`.

    Given the Gymnasium environment that it is meant for, a model that does not fit is refused.
    With `adapt` it is mapped by name onto `env`, and onto the scenario of each `evaluate`.

    `"packaged"` is the champion that comes with the package for `env`'s scenario, and always
    adapts. Without an `env`, name the scenario, as in `"items/packaged"`.

    A torch module of your own loads only if `code` names where its classes are: a module's name, a
    `module:callable`, a class, or a list of these. Nothing else is imported.
    """
    from arenalab.learning.model import Model

    if scenario := _packaged_scenario(model, env):
        model, adapt = packaged_file(scenario), True
    loaded = model if isinstance(model, Model) else load_named(model_file(model, home), code)
    policy = ModelPolicy(loaded, adapts=adapt)
    return policy if env is None else policy._fitted(env.unwrapped.game_spec)


@dataclass(frozen=True)
class Evaluation:
    """How a policy fared. Episodes that the engine lost count only in `outcomes`."""

    episodes: list[dict[str, Any]]
    """Each one's `seed`, `opponent`, `outcome`, `steps`, `total_reward` and `details`, by seed."""
    outcomes: dict[str, int]
    """How many episodes had each outcome."""
    mean_return: float
    """The mean of the episodes' summed rewards."""
    mean_actions: float
    """The mean length of an episode."""
    win_rate: float
    """The fraction of episodes whose outcome is `win`."""
    ci_low: float
    """The lower end of the 95% Wilson interval of `win_rate`."""
    ci_high: float
    """Its upper end."""
    unmapped: Unmapped = field(default_factory=Unmapped)
    """What was new to an adapted model."""

    @property
    def failure_rate(self) -> float:
        """The fraction of episodes whose outcome is `death` or `timeout`."""
        return self._failures / len(self.episodes)

    @property
    def failure_interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of `failure_rate`."""
        return wilson(self._failures, len(self.episodes))

    @property
    def _failures(self) -> int:
        return self.outcomes.get("death", 0) + self.outcomes.get("timeout", 0)


def evaluate(
    policy: str | Callable[..., Any],
    scenario: str = "weapons",
    *,
    episodes: int = 1200,
    seed: int = 0,
    **settings: Any,
) -> Evaluation:
    """Play a policy on the pipeline's evaluation seeds for run seed `seed`. Nothing is stored.

    `policy` is a script's name, `"packaged"`, the result of `load_policy`, or the user's own, in
    any form that a profile's `module:callable` takes. `settings` override the scenario's.
    """
    if not (isinstance(episodes, int) and 0 < episodes <= MAX_EPISODES):
        raise InputError(f"episodes must be a whole number from 1 to {MAX_EPISODES}: {episodes!r}.")
    played: list[dict[str, Any]] = []

    def keep(chunk: Episodes) -> None:
        played.extend(chunk.summaries.to_pylist())

    with named_scenario(scenario, settings).open(min(_SLOTS, episodes)) as simulator:
        if isinstance(policy, str) and policy.rpartition("/")[2] == PACKAGED:
            policy = load_policy(packaged_file(policy.rpartition("/")[0] or scenario), adapt=True)
        if isinstance(policy, ModelPolicy):
            policy = policy._fitted(simulator.spec)
        seeds = episode_seeds("evaluation", seed, day="")[:episodes]
        try:
            play(simulator, _bind(policy, simulator), seeds, keep)
        except UserCodeError as error:
            name = getattr(policy, "__name__", type(policy).__name__)
            raise error.of(f"Policy {name}") from error.__cause__
    counted = [row for row in played if row["outcome"] != ENGINE_ERROR]
    outcomes = Counter(row["outcome"] for row in played)
    ci_low, ci_high = wilson(outcomes["win"], len(counted))
    return Evaluation(
        episodes=[
            row | {"details": json.loads(row["details"])}
            for row in sorted(counted, key=lambda row: row["seed"])
        ],
        outcomes=dict(outcomes),
        mean_return=fmean(row["total_reward"] for row in counted),
        mean_actions=fmean(row["steps"] for row in counted),
        win_rate=outcomes["win"] / len(counted),
        ci_low=ci_low,
        ci_high=ci_high,
        unmapped=policy.unmapped if isinstance(policy, ModelPolicy) else Unmapped(),
    )


def _bind(policy: str | Callable[..., Any], simulator: Simulator) -> Policy:
    if isinstance(policy, ModelPolicy):
        return policy._model.policy(simulator.spec)
    if isinstance(policy, str):
        return simulator.scripted_policy(policy)
    return user_policies.adapt(policy, simulator.spec)


def _packaged_scenario(model: object, env: Any) -> str | None:
    """The scenario whose packaged champion `model` names. A file of that name comes first."""
    if not isinstance(model, str) or Path(model).is_file():
        return None
    scenario, _, name = model.rpartition("/")
    if name != PACKAGED:
        return None
    if not scenario and env is None:
        raise InputError(
            f"Each scenario has its own {PACKAGED} policy. Give the environment, or name the "
            f'scenario, as in "items/{PACKAGED}".'
        )
    return scenario or str(env.unwrapped.game_spec.scenario)

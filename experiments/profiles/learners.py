"""Unfolding a profile's learner tables into one learner for each scenario and variant."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeVar

from pydantic import Field, field_validator

from arenalab._errors import InputError
from arenalab._settings import Settings, overlay
from arenalab.experiments.named_data import NamedData
from arenalab.experiments.plan import (
    CHAMPION,
    LAST_CHALLENGER,
    MODEL_ID,
    Learner,
    OfflineLearner,
    OnlineLearner,
    OwnAlgorithm,
    Source,
    When,
)
from arenalab.experiments.profiles.sections import Count, GameSection, Keys, Name, Place
from arenalab.experiments.profiles.sweeps import MAX_GRID, sweep
from arenalab.experiments.user_code import UserCode
from arenalab.learning.settings import OFFLINE_PRESETS, PAPER_DQN, OfflineSettings, OnlineSettings
from arenalab.sims.nethack.scenario import SCENARIOS
from arenalab.sims.simulator import Scenario
from arenalab.warehouse.reading.selection import EpisodeFilter
from arenalab.warehouse.writing.staging import Player

Kind = TypeVar("Kind", bound=Settings)

# What these names promise, whichever profile uses them.
PRESETS: dict[str, Keys] = {
    "dqn": {},
    "dqn_paper": PAPER_DQN.model_dump(),
    **OFFLINE_PRESETS,
}


class LayerKeys(Settings):
    """The keys of a learner's or a variant's table that are not hyperparameters."""

    only: tuple[str, ...] | None = None
    """The scenarios to train on. By default, all."""
    skip: tuple[str, ...] | None = None
    """Scenarios not to train on, unless `only` names them."""
    scenarios: dict[str, Keys] = Field(default_factory=dict)
    """Overrides for one scenario."""
    variants: dict[Name, Keys] = Field(default_factory=dict)
    """More models, each with these overrides."""


class TrainingKeys(Settings):
    """The keys that say how a learner is trained, and that no list turns into a grid."""

    start: tuple[str, ...] = ()
    """Models to start from, such as `champion` or `packaged`. The first that exists is taken."""
    when: When = "always"
    """Train only on the nights on which the scenario has a champion, or has none."""
    seeds: int = Field(default=1, ge=1, le=MAX_GRID)
    """Trainings of each variant, on the same data."""
    curve_episodes: Count = 120
    """Episodes at each evaluated point of the curve, but no more than selection plays."""

    @field_validator("start", mode="before")
    @classmethod
    def _one_or_several(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given


class LoggingKeys(Settings):
    log_episodes: bool = True
    """Publish the episodes that an online learner plays."""


def online_learners(
    section: GameSection, scenarios: Mapping[str, Scenario], place: Place
) -> Iterator[OnlineLearner]:
    """The section's online learners. The table `replay` of each is a filter."""
    for common, keys, here in _unfold(section, "online", scenarios, place):
        replay = _filter(keys.pop("replay"), section, here / "replay") if "replay" in keys else None
        keys, logging = _split(keys, LoggingKeys, here)
        own = _own_algorithm(keys, common, "games", here)
        if own and replay:
            raise InputError(f"{here / 'replay'}: your own online algorithm only plays.")
        settings = OnlineSettings.parse(keys, str(here))
        yield OnlineLearner(**common, **dict(logging), settings=settings, replay=replay, own=own)


def offline_learners(
    section: GameSection, scenarios: Mapping[str, Scenario], place: Place
) -> Iterator[OfflineLearner]:
    """The section's offline learners. The `data` of each is a filter, or the name of a set."""
    for common, keys, here in _unfold(section, "offline", scenarios, place):
        data = _data(keys.pop("data", {}), section, common["scenario"], here / "data")
        own = _own_algorithm(keys, common, "data", here)
        settings = OfflineSettings.parse(keys, str(here))
        yield OfflineLearner(**common, settings=settings, data=data, own=own)


def check_starts(learners: Sequence[Learner], place: Place) -> None:
    """Each source must be a champion, a model's id or a learner, and none may wait for itself."""
    waits_for: dict[Source, set[Source]] = {}
    for learner in learners:
        here = place / ("online" if isinstance(learner, OnlineLearner) else "offline")
        own = Source(learner.scenario.name, learner.player.policy)
        for source in learner.start:
            known = [
                other.player.policy
                for other in learners
                if (other.scenario.name, other.player.variant) == (source.scenario, "default")
            ]
            if not MODEL_ID.fullmatch(source.name):
                kind = f"model of {source.scenario} to start from"
                names = [CHAMPION, LAST_CHALLENGER, *known]
                (here / own.name / "start").check(source.name, names, kind)
            waits_for.setdefault(own, set()).add(source)
    try:
        TopologicalSorter(waits_for).prepare()
    except CycleError as error:
        circle = ", ".join(source.name for source in error.args[1])
        raise InputError(f"{place}: start: these learners wait for each other: {circle}.") from None


def _own_algorithm(keys: Keys, common: Keys, first: str, place: Place) -> OwnAlgorithm | None:
    """Takes `algorithm` and `options` out of the keys, if they name the user's code."""
    if ":" not in str(keys.get("algorithm")):
        return None
    target, options = keys.pop("algorithm"), keys.pop("options", {})
    try:
        code = UserCode.find(target, place.import_folders)
        inspect.signature(code.load()).bind(first, 0, {})
    except TypeError:
        raise InputError(f'{place}: "{target}" must take ({first}, seed, settings).') from None
    except InputError as error:
        raise InputError(f"{place / 'algorithm'}: {error}") from None
    if not isinstance(options, dict):
        raise InputError(f"{place / 'options'}: give a table, as in options.beta = 3.")
    if common["start"]:
        raise InputError(f"{place / 'start'}: your own algorithm makes its own networks.")
    return OwnAlgorithm(code, options)


def _data(
    given: object, section: GameSection, scenario: Scenario, place: Place
) -> EpisodeFilter | NamedData:
    if isinstance(given, dict):
        return _filter(given, section, place)
    if not (isinstance(given, str) and given):
        raise InputError(
            f"{place}: give a table that filters the stored episodes, or in quotes a standard "
            f"set's id or an export's path, not {given!r}."
        )
    try:
        data = NamedData.find(given, place.import_folders)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    if not data.fits(scenario):
        raise InputError(
            f'{place}: "{given}" has other features and actions than the scenario {scenario.name}. '
            'Name the scenario that it was played in, as in only = ["weapons"].'
        )
    return data


def _filter(keys: Keys, section: GameSection, place: Place) -> EpisodeFilter:
    data = EpisodeFilter.parse(keys, str(place))
    if not data.purposes or {"selection", "evaluation"} & set(data.purposes):
        raise InputError(
            f"{place / 'purposes'}: name behaviour, online or both. A model must not "
            "learn from the episodes that judge it."
        )
    if not data.profiles:
        playing = [*section.behaviour.episodes, *section.online]
        for policy in data.policies:
            (place / "policies").check(policy, playing, "logged policy")
    return data


def _unfold(
    section: GameSection, kind: str, scenarios: Mapping[str, Scenario], place: Place
) -> Iterator[tuple[Keys, Keys, Place]]:
    """For each training: the fields that every `Learner` has, and its other keys."""
    for scenario, policy, variant, keys, here in _layered(
        getattr(section, kind), scenarios, place / kind
    ):
        keys, training = _split(keys, TrainingKeys, here)
        sources = [text.rpartition("/") for text in training.start]
        for name, _, _ in sources:
            (here / "start").check(name or scenario.name, scenarios, "scenario")
        common = {
            "scenario": scenario,
            "start": tuple(Source(name or scenario.name, model) for name, _, model in sources),
            "when": training.when,
            "curve_episodes": training.curve_episodes,
        }
        for name, point in sweep(variant, keys, training.seeds, here):
            yield common | {"player": Player(policy, name)}, dict(point), here


def _layered(
    tables: Mapping[str, Keys], scenarios: Mapping[str, Scenario], place: Place
) -> Iterator[tuple[Scenario, str, str, Keys, Place]]:
    """A variant's keys win over its learner's, and in each a scenario's win over the general."""
    for policy, table in tables.items():
        own, layers = _split(table, LayerKeys, place / policy)
        for variant, changes in {"default": {}, **layers.variants}.items():
            here = place / policy / "variants" / variant if changes else place / policy
            changed, inner = _split(changes, LayerKeys, here)
            if inner.variants:
                raise InputError(f"{here}: a variant cannot have variants.")
            only = layers.only if inner.only is None else inner.only
            skip = (layers.skip if inner.skip is None else inner.skip) or ()
            for name in (*(only or ()), *skip, *layers.scenarios, *inner.scenarios):
                # A base profile may speak of a built-in scenario that was since removed.
                here.check(name, dict.fromkeys([*scenarios, *SCENARIOS]), "scenario")
            for name, scenario in scenarios.items():
                if name not in skip if only is None else name in only:
                    keys = PRESETS.get(policy, {})
                    for layer in (
                        own,
                        layers.scenarios.get(name),
                        changed,
                        inner.scenarios.get(name),
                    ):
                        keys = overlay(keys, layer or {})
                    yield scenario, policy, variant, keys, here


def _split(table: Mapping[str, Any], kind: type[Kind], place: Place) -> tuple[Keys, Kind]:
    """The keys that `kind` lacks, and those that it has."""
    taken = {key: value for key, value in table.items() if key in kind.model_fields}
    rest = {key: value for key, value in table.items() if key not in taken}
    return rest, kind.parse(taken, str(place))

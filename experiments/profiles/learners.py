"""Unfolding a profile's learner tables into one learner for each scenario and variant."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import Field

from arenalab.experiments.plan import OfflineLearner, OnlineLearner
from arenalab.experiments.profiles.sections import GameSection, Keys, Name, Place
from arenalab.learning.settings import PAPER_DQN, OfflineSettings, OnlineSettings
from arenalab.sims.errors import InputError
from arenalab.sims.settings import Settings, overlay
from arenalab.sims.simulator import Scenario
from arenalab.warehouse.selection import EpisodeFilter
from arenalab.warehouse.staging import Player

# What these names promise, whichever profile uses them.
PRESETS: dict[str, Keys] = {
    "dqn": {},
    "dqn_paper": PAPER_DQN.model_dump(),
    "offline_bc": {"algorithm": "bc", "feature_decay": 0, "feature_sparsity": 0},
    "offline_dqn": {"algorithm": "dqn"},
    "offline_cql": {"algorithm": "cql"},
}


class _Layers(Settings):
    """The keys of a learner's or a variant's table that are not hyperparameters."""

    only: tuple[str, ...] | None = None
    """The scenarios to train on. By default, all."""
    scenarios: dict[str, Keys] = Field(default_factory=dict)
    """Overrides for one scenario."""
    variants: dict[Name, Keys] = Field(default_factory=dict)
    """More models, each with these overrides."""


def online_learners(
    section: GameSection, scenarios: Mapping[str, Scenario], place: Place
) -> Iterator[OnlineLearner]:
    """The section's online learners."""
    for scenario, player, keys, here in _unfold(section.online, scenarios, place / "online"):
        yield OnlineLearner(scenario, player, OnlineSettings.parse(keys, str(here)))


def offline_learners(
    section: GameSection, scenarios: Mapping[str, Scenario], place: Place
) -> Iterator[OfflineLearner]:
    """The section's offline learners. The table `data` of each is its filter."""
    for scenario, player, keys, here in _unfold(section.offline, scenarios, place / "offline"):
        data = EpisodeFilter.parse(keys.pop("data", {}), str(here / "data"))
        if not data.purposes or {"selection", "evaluation"} & set(data.purposes):
            raise InputError(
                f"{here / 'data' / 'purposes'}: name behaviour, online or both. A model must not "
                "learn from the episodes that judge it."
            )
        if not data.profiles:
            playing = [*section.behaviour.episodes, *section.online]
            for policy in data.policies:
                (here / "data" / "policies").check(policy, playing, "logged policy")
        yield OfflineLearner(scenario, player, OfflineSettings.parse(keys, str(here)), data)


def _unfold(
    tables: Mapping[str, Keys], scenarios: Mapping[str, Scenario], place: Place
) -> Iterator[tuple[Scenario, Player, Keys, Place]]:
    """A variant's keys win over its learner's, and in each a scenario's win over the general."""
    for policy, table in tables.items():
        own, layers = _split(table, place / policy)
        for variant, changes in {"default": {}, **layers.variants}.items():
            here = place / policy / "variants" / variant if changes else place / policy
            changed, inner = _split(changes, here)
            if inner.variants:
                raise InputError(f"{here}: a variant cannot have variants.")
            only = layers.only if inner.only is None else inner.only
            for name in (*(only or ()), *layers.scenarios, *inner.scenarios):
                # A base profile may speak of one of the paper's scenarios that was since removed.
                here.check(name, dict.fromkeys([*scenarios, "weapons", "items"]), "scenario")
            for name, scenario in scenarios.items():
                if only is None or name in only:
                    keys = PRESETS.get(policy, {})
                    for layer in (
                        own,
                        layers.scenarios.get(name),
                        changed,
                        inner.scenarios.get(name),
                    ):
                        keys = overlay(keys, layer or {})
                    yield scenario, Player(policy, variant), keys, here


def _split(table: Mapping[str, Any], place: Place) -> tuple[Keys, _Layers]:
    layers = {key: value for key, value in table.items() if key in _Layers.model_fields}
    rest = {key: value for key, value in table.items() if key not in layers}
    return rest, _Layers.parse(layers, str(place))

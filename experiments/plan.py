"""A checked profile: the list of things that a run plays and trains."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from arenalab.learning.settings import OfflineSettings, OnlineSettings
from arenalab.sims.battlegrounds.players.search import SearchSettings
from arenalab.sims.settings import Settings
from arenalab.sims.simulator import Policy, Scenario, Simulator
from arenalab.warehouse.selection import EpisodeFilter
from arenalab.warehouse.staging import Player

PolicyFactory = Callable[[Simulator], Policy]
"""Makes a policy in whichever process plays it, so it must pickle."""


@dataclass(frozen=True)
class Match:
    """Some episodes of one policy in one scenario."""

    scenario: Scenario
    player: Player
    factory: PolicyFactory
    episodes: int
    per_task: int = 6000
    """Episodes in each piece of work. Searches take fewer, so that every core gets a share."""
    skipped_seeds: int = 0
    """How many of its purpose's first seeds to pass over."""


@dataclass(frozen=True)
class OnlineLearner:
    """One model to train by playing."""

    scenario: Scenario
    player: Player
    settings: OnlineSettings


@dataclass(frozen=True)
class OfflineLearner:
    """One model to train from published episodes."""

    scenario: Scenario
    player: Player
    settings: OfflineSettings
    data: EpisodeFilter


@dataclass(frozen=True)
class Trial:
    """Where the models of a scenario are tried, and over how many episodes."""

    scenario: Scenario
    selection_episodes: int
    evaluation_episodes: int


@dataclass(frozen=True)
class GamePlan:
    """One game's share of a run."""

    behaviour: tuple[Match, ...]
    online: tuple[OnlineLearner, ...]
    offline: tuple[OfflineLearner, ...]
    rivals: tuple[Match, ...]
    """The policies other than the day's models that are evaluated."""
    trials: tuple[Trial, ...]


@dataclass(frozen=True)
class TurnComparison:
    """The policies that are set down in the positions of recorded games."""

    policies: Mapping[str, str | SearchSettings]
    """By name: a bot's name, or a search's settings."""
    battles: int
    scripted_games: int
    """How many stand in while no game is imported."""


@dataclass(frozen=True)
class Profile:
    """Everything that sizes a run."""

    name: str
    nethack: GamePlan
    battlegrounds: GamePlan
    six_turns: tuple[Match, ...]
    turn_comparison: TurnComparison

    @property
    def learners(self) -> dict[str, set[str]]:
        """By policy name, the assets that train it."""
        found: dict[str, set[str]] = {}
        for game, plan in (("nethack", self.nethack), ("battlegrounds", self.battlegrounds)):
            for kind, learners in (("online", plan.online), ("offline", plan.offline)):
                for learner in learners:
                    found.setdefault(learner.player.policy, set()).add(f"{game}_{kind}_models")
        return found

    @cached_property
    def hash(self) -> str:
        """A hash of every setting as it was understood, defaults included."""
        work = {key: getattr(self, key) for key in self.__dataclass_fields__ if key != "name"}
        return hashlib.sha256(json.dumps(work, default=_plain).encode()).hexdigest()[:16]


def _plain(value: object) -> object:
    if isinstance(value, Settings):
        return value.model_dump(mode="json")
    if isinstance(value, partial):
        return value.args
    return None if isinstance(value, Path) else vars(value)  # where a profile lies is no setting

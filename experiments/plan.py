"""A checked profile: the list of things that a run plays and trains."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

from arenalab._errors import InputError
from arenalab._settings import Settings, overlay
from arenalab.experiments.named_data import NamedData
from arenalab.experiments.user_code import UserCode
from arenalab.experiments.value_loop import ValueLoop
from arenalab.learning.settings import OfflineSettings, OnlineSettings
from arenalab.sims.battlegrounds.players.search import SearchSettings
from arenalab.sims.battlegrounds.study.settings import Study
from arenalab.sims.games import GAMES
from arenalab.sims.simulator import Policy, Scenario, Simulator
from arenalab.warehouse.reading.selection import EpisodeFilter
from arenalab.warehouse.writing.staging import Player

PolicyFactory = Callable[[Simulator], Policy]
"""Makes a policy in whichever process plays it, so it must pickle."""


When = Literal["always", "with_champion", "without_champion"]

_FIRST = "online_models"
"""The only learners whose episodes are published before others of the run are trained."""

CHAMPION = "champion"
LAST_CHALLENGER = "last_challenger"
MODEL_ID = re.compile(r"[0-9a-f]{16}")


@dataclass(frozen=True)
class StoredModel:
    """Stands in for a factory until the run reads the model from the warehouse."""

    name: str
    """`CHAMPION`, or a model's id."""
    epsilon: float = 0
    """How often it acts at random."""


@dataclass(frozen=True)
class Match:
    """Some episodes of one policy in one scenario."""

    scenario: Scenario
    player: Player
    factory: PolicyFactory | StoredModel
    episodes: int
    per_task: int = 6000
    """Episodes in each piece of work. Searches take fewer, so that every core gets a share."""
    skipped_seeds: int = 0
    """How many of its purpose's first seeds to pass over."""

    @property
    def code(self) -> UserCode | None:
        """The user's policy, if it is one."""
        bound = self.factory.args if isinstance(self.factory, partial) else ()
        return next((one for one in bound if isinstance(one, UserCode)), None)


@dataclass(frozen=True)
class Source:
    """A model to start from."""

    scenario: str
    name: str
    """`CHAMPION`, `LAST_CHALLENGER`, a model's id, or a learner of the same run."""


@dataclass(frozen=True, kw_only=True)
class Learner:
    """One model to train."""

    scenario: Scenario
    player: Player
    start: tuple[Source, ...] = ()
    """The first of these that exists gives the first weights."""
    when: When = "always"
    """Whether its scenario must have a champion, or lack one, for it to be trained."""
    curve_episodes: int = 0
    """Selection episodes that measure it at each evaluated point of its curve."""
    own: "OwnAlgorithm | None" = None

    @property
    def code(self) -> UserCode | None:
        """The user's algorithm, if it is one."""
        return self.own.code if self.own else None

    @property
    def asset(self) -> str:
        """The asset that trains it, less the game's name."""
        raise NotImplementedError

    @property
    def logs(self) -> EpisodeFilter | None:
        """The published episodes that it learns from, if any."""
        raise NotImplementedError

    def needs(self, other: "Learner | Match") -> bool:
        """Whether it may start from that learner's model, or learn from what the other played."""
        name, player, logs = other.scenario.name, other.player, self.logs
        if isinstance(other, Learner) and Source(name, player.policy) in self.start:
            return player.variant == "default"
        is_logged = isinstance(other, Match) or (
            isinstance(other, OnlineLearner) and other.log_episodes and other.asset == _FIRST
        )
        return bool(
            logs
            and is_logged
            and name == self.scenario.name
            and ("behaviour" if isinstance(other, Match) else "online") in logs.purposes
            and player.policy in (logs.policies or [player.policy])
            and player.variant in (logs.variants or [player.variant])
        )


@dataclass(frozen=True, kw_only=True)
class OnlineLearner(Learner):
    """One model to train by playing."""

    settings: OnlineSettings
    replay: EpisodeFilter | None = None
    """The published episodes that fill its replay buffer before it plays."""
    log_episodes: bool = True

    def __post_init__(self) -> None:
        if self.practised.name != self.scenario.name:
            raise InputError(f"Learner {self.player.policy}: practice cannot change the name.")

    @property
    def practised(self) -> Scenario:
        """The scenario as it plays it: with the keys of `practice` laid over it."""
        if not self.settings.practice:
            return self.scenario
        keys = overlay(self.scenario.model_dump(), self.settings.practice)
        return self.scenario.parse(
            keys, f"Learner {self.player.policy} in {keys['name']}: practice"
        )

    @property
    def asset(self) -> str:
        return "continued_models" if self.start or self.replay else "online_models"

    @property
    def logs(self) -> EpisodeFilter | None:
        return self.replay


@dataclass(frozen=True)
class OwnAlgorithm:
    """A user's `module:callable`, with its own settings."""

    code: UserCode
    options: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class OfflineLearner(Learner):
    """One model to train from published episodes, a standard set or an export."""

    settings: OfflineSettings
    data: EpisodeFilter | NamedData

    @property
    def asset(self) -> str:
        return "continued_models" if self.start else "offline_models"

    @property
    def logs(self) -> EpisodeFilter | None:
        return self.data if isinstance(self.data, EpisodeFilter) else None


@dataclass(frozen=True)
class Trial:
    """Where the models of a scenario are tried, and over how many episodes."""

    scenario: Scenario
    selection_episodes: int
    evaluation_episodes: int
    trained_on: str = ""
    """The scenario whose models are tried, if this one is only evaluated."""
    first_champion: str | None = None
    """The id of the packaged model that holds the title until a run has challenged it."""
    log_selection_steps: bool = True


@dataclass(frozen=True)
class GamePlan:
    """One game's share of a run."""

    behaviour: tuple[Match, ...]
    online: tuple[OnlineLearner, ...]
    offline: tuple[OfflineLearner, ...]
    rivals: tuple[Match, ...]
    """The policies other than the day's models that are evaluated."""
    trials: tuple[Trial, ...]

    def learners_of(self, asset: str) -> list[OnlineLearner | OfflineLearner]:
        """The learners that this asset trains."""
        learners: list[OnlineLearner | OfflineLearner] = [*self.online, *self.offline]
        return [learner for learner in learners if learner.asset == asset]

    def upstream(self, learner: Learner) -> list[Learner | Match]:
        """The run's learners and behaviour policies that it needs, directly or not."""
        work: list[Learner | Match] = [*self.behaviour, *self.online, *self.offline]
        found: list[Learner | Match] = [learner]
        for one in found:  # which grows meanwhile
            if isinstance(one, Learner):
                found += [other for other in work if one.needs(other) and other not in found]
        return found[1:]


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
    study: Study
    value: ValueLoop | None = None
    """The night of the Battlegrounds value network, if the profile has one."""

    def game(self, name: str) -> GamePlan:
        """One game's share."""
        return {"nethack": self.nethack, "battlegrounds": self.battlegrounds}[name]

    @property
    def learners(self) -> dict[str, set[str]]:
        """By policy name, the assets that train it."""
        found: dict[str, set[str]] = {}
        for game in GAMES:
            for learner in (*self.game(game).online, *self.game(game).offline):
                found.setdefault(learner.player.policy, set()).add(f"{game}_{learner.asset}")
        return found

    @property
    def user_code(self) -> list[UserCode]:
        """All the user's algorithms and policies."""
        work: list[Match | Learner] = [*self.six_turns]
        for plan in map(self.game, GAMES):
            work += [*plan.behaviour, *plan.online, *plan.offline, *plan.rivals]
        return list(dict.fromkeys(one.code for one in work if one.code))

    @property
    def code_files(self) -> list[str]:
        """Their files."""
        return sorted({file for code in self.user_code for file in code.files})

    @cached_property
    def hash(self) -> str:
        """A hash of every setting as it was understood, defaults included."""
        work = {key: getattr(self, key) for key in self.__dataclass_fields__ if key != "name"}
        return settings_hash(work)


def settings_hash(work: object) -> str:
    """A hash of any part of a plan."""
    return hashlib.sha256(json.dumps(work, default=_plain).encode()).hexdigest()[:16]


def _plain(value: object) -> object:
    if isinstance(value, Settings):
        return value.model_dump(mode="json")
    if isinstance(value, partial):
        return value.args
    return value.target if isinstance(value, UserCode) else vars(value)  # code is no setting

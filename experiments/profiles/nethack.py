"""The `[nethack]` section of a profile."""

from dataclasses import replace
from typing import Literal, TypeVar

from pydantic import Field

from arenalab._settings import Settings, overlay
from arenalab.experiments.plan import (
    GamePlan,
    Learner,
    Match,
    PolicyFactory,
    Source,
    StoredModel,
    Trial,
)
from arenalab.experiments.players import EXPLORING
from arenalab.experiments.profiles.learners import offline_learners, online_learners
from arenalab.experiments.profiles.sections import Behaviour, Count, GameSection, Keys, Place
from arenalab.experiments.stored_models import PACKAGED, packaged_policy
from arenalab.sims.nethack import paper
from arenalab.sims.nethack.scenario import SCENARIOS, DungeonScenario
from arenalab.sims.simulator import Scenario
from arenalab.warehouse.writing.staging import Player

SCRIPTS = ("baseline", "expert")
_RANDOM = {"random", "exploring_random"}

_Learner = TypeVar("_Learner", bound=Learner)


class Evaluation(Settings):
    """How many fights each policy gets against each monster."""

    fights_per_monster: int = Field(default=400, ge=1, le=100_000)
    """Evaluation fights of the scripts, your policies and every model."""
    selection_fights_per_monster: int = Field(default=100, ge=1, le=100_000)
    """Fights that choose the run's challenger, and again for its duel."""
    dungeon_fights: int | None = Field(default=None, ge=1, le=1_000_000)
    """In `dungeon`, where a seed draws its monsters. By default as many as in `weapons`."""
    dungeon_selection_fights: int | None = Field(default=None, ge=1, le=1_000_000)
    """Likewise, to choose the run's challenger, and again for its duel."""
    log_selection_steps: bool = True
    """Whether selection fights and duels keep their `steps`, which no asset reads."""
    policies: tuple[str, ...] = ()
    """More to evaluate beside the scripts and the models, such as `packaged` or `champion`."""

    def fights(self, scenario: Scenario) -> tuple[int, int]:
        """A policy's selection fights in this scenario, and its evaluation fights."""
        monsters = len(getattr(scenario, "opponents", paper.MONSTERS))
        usual = monsters * self.selection_fights_per_monster, monsters * self.fights_per_monster
        if not isinstance(scenario, DungeonScenario):
            return usual
        return self.dungeon_selection_fights or usual[0], self.dungeon_fights or usual[1]


class ScenarioBehaviour(Settings):
    """What fixed policies play in one scenario."""

    episodes: dict[str, Count] = Field(default_factory=dict)
    """By policy, in place of the whole of `behaviour.episodes`."""


class NetHackBehaviour(Behaviour):
    """The episodes that fixed policies play each day for the offline learners."""

    scenarios: dict[str, ScenarioBehaviour] = Field(default_factory=dict)
    """Other episodes for some scenarios, by their names."""

    def episodes_in(self, scenario: str) -> dict[str, int]:
        """By policy."""
        return (self.scenarios.get(scenario) or self).episodes


class NetHackSection(GameSection):
    """What to play, train and evaluate in the arena."""

    behaviour: NetHackBehaviour = NetHackBehaviour()
    evaluation: Evaluation = Evaluation()
    first_champion: Literal["nobody", "packaged"] = "nobody"
    """Who holds each scenario's title until a run has challenged for it."""

    def plan(self, place: Place) -> GamePlan:
        """Check the section and list its work."""
        evaluated, trained_on = {}, {}
        for name, keys in self.scenarios.items():
            keys = dict(keys)
            if "models_of" in keys:
                trained_on[name] = keys.pop("models_of")
            evaluated[name] = arena_scenario(name, keys, place / "scenarios" / name)
        scenarios = {name: one for name, one in evaluated.items() if name not in trained_on}
        for name, source in trained_on.items():
            (place / "scenarios" / name / "models_of").check(source, scenarios, "trained scenario")
        # A profile that has a policy of its own named `random` keeps it.
        own, sizes = {*self.online, *self.offline, *self.policies}, self.evaluation
        packaged = {
            name: StoredModel(PACKAGED, epsilon)
            for name, epsilon in ((PACKAGED, 0), (EXPLORING + PACKAGED, self.behaviour.epsilon))
            if name not in own  # as above
        }
        scripts = (*SCRIPTS, *(() if own & _RANDOM else ["random"]))
        factories = self.factories(place, scripts, packaged)
        for name in sizes.policies:
            (place / "evaluation" / "policies").check(name, factories, "policy")
        for name, own_episodes in self.behaviour.scenarios.items():
            here = place / "behaviour" / "scenarios"
            here.check(name, dict.fromkeys([*scenarios, *SCENARIOS]), "scenario")
            for policy in own_episodes.episodes:
                (here / name / "episodes").check(policy, factories, "policy")
        logs_random = "random" in self.behaviour.episodes
        rivals = [*SCRIPTS, *["random"] * logs_random, *sizes.policies, *self.policies]
        if defends := self.first_champion == PACKAGED:
            rivals += packaged.keys() & {PACKAGED}  # or it would have no rating as the champion
        trials = tuple(
            Trial(
                scenario,
                sizes.fights(scenario)[0] * (name in scenarios),
                sizes.fights(scenario)[1],
                trained_on.get(name, ""),
                self._packaged(name) if defends else None,
                sizes.log_selection_steps,
            )
            for name, scenario in evaluated.items()
        )
        return GamePlan(
            behaviour=tuple(
                Match(scenario, Player(name), self._bound(factories[name], scenario.name), episodes)
                for scenario in scenarios.values()
                for name, episodes in self.behaviour.episodes_in(scenario.name).items()
            ),
            online=tuple(map(self._with_packaged_start, online_learners(self, scenarios, place))),
            offline=tuple(map(self._with_packaged_start, offline_learners(self, scenarios, place))),
            rivals=tuple(
                Match(
                    trial.scenario,
                    Player(name),
                    self._bound(factories[name], trial.scenario.name),
                    trial.evaluation_episodes,
                )
                for trial in trials
                for name in dict.fromkeys(rivals)
            ),
            trials=trials,
        )

    def _packaged(self, scenario: str) -> str:
        """The id of the packaged champion of the built-in scenario that this one is based on."""
        return packaged_policy(_base_of(scenario, self.scenarios[scenario]))

    def _bound(
        self, factory: PolicyFactory | StoredModel, scenario: str
    ) -> PolicyFactory | StoredModel:
        """`packaged` is another model in each scenario."""
        if isinstance(factory, StoredModel) and factory.name == PACKAGED:
            return replace(factory, name=self._packaged(scenario))
        return factory

    def _with_packaged_start(self, learner: _Learner) -> _Learner:
        if PACKAGED in {*self.online, *self.offline}:
            return learner
        start = (
            Source(one.scenario, self._packaged(one.scenario)) if one.name == PACKAGED else one
            for one in learner.start
        )
        return replace(learner, start=tuple(start))


def _base_of(name: str, keys: Keys) -> str:
    base: str = keys.get("base", name if name in SCENARIOS else "weapons")
    return base


def arena_scenario(name: str, keys: Keys, place: Place) -> Scenario:
    """A built-in scenario, named by the key `base`, with the other keys laid over it."""
    base, changes = _base_of(name, keys), {key: keys[key] for key in keys if key != "base"}
    (place / "base").check(base, SCENARIOS, "built-in scenario")
    merged = overlay(SCENARIOS[base].model_dump(), changes)
    return SCENARIOS[base].parse(merged | {"name": name}, str(place))

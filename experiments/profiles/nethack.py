"""The `[nethack]` section of a profile."""

from pydantic import Field

from arenalab._settings import Settings, overlay
from arenalab.experiments.plan import GamePlan, Match, Trial
from arenalab.experiments.profiles.learners import offline_learners, online_learners
from arenalab.experiments.profiles.sections import GameSection, Keys, Place
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS, ArenaScenario
from arenalab.warehouse.writing.staging import Player

SCRIPTS = ("baseline", "expert")
_RANDOM = {"random", "exploring_random"}


class Evaluation(Settings):
    """How many fights each policy gets against each monster."""

    fights_per_monster: int = Field(default=400, ge=1, le=100_000)
    selection_fights_per_monster: int = Field(default=100, ge=1, le=100_000)
    policies: tuple[str, ...] = ()
    """More to evaluate beside the scripts and the models, such as `random` or `champion`."""


class NetHackSection(GameSection):
    """What to play, train and evaluate in the arena."""

    evaluation: Evaluation = Evaluation()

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
        factories = self.factories(place, (*SCRIPTS, *(() if own & _RANDOM else ["random"])), {})
        for name in sizes.policies:
            (place / "evaluation" / "policies").check(name, factories, "policy")
        logs_random = "random" in self.behaviour.episodes
        rivals = [*SCRIPTS, *["random"] * logs_random, *sizes.policies, *self.policies]
        trials = tuple(
            Trial(
                scenario,
                sizes.selection_fights_per_monster * len(scenario.opponents) * (name in scenarios),
                sizes.fights_per_monster * len(scenario.opponents),
                trained_on.get(name, ""),
            )
            for name, scenario in evaluated.items()
        )
        return GamePlan(
            behaviour=tuple(
                Match(scenario, Player(name), factories[name], episodes)
                for scenario in scenarios.values()
                for name, episodes in self.behaviour.episodes.items()
            ),
            online=tuple(online_learners(self, scenarios, place)),
            offline=tuple(offline_learners(self, scenarios, place)),
            rivals=tuple(
                Match(trial.scenario, Player(name), factories[name], trial.evaluation_episodes)
                for trial in trials
                for name in dict.fromkeys(rivals)
            ),
            trials=trials,
        )


def arena_scenario(name: str, keys: Keys, place: Place) -> ArenaScenario:
    """One of the paper's scenarios, named by the key `base`, with the other keys laid over it."""
    changes = dict(keys)
    base = changes.pop("base", name if name in PAPER_SCENARIOS else "weapons")
    (place / "base").check(base, PAPER_SCENARIOS, "paper scenario")
    merged = overlay(PAPER_SCENARIOS[base].model_dump(), changes)
    return ArenaScenario.parse(merged | {"name": name}, str(place))

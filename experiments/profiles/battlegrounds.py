"""The `[battlegrounds]` section of a profile."""

from functools import partial

from pydantic import Field

from arenalab._errors import InputError
from arenalab._settings import Settings
from arenalab.experiments.plan import (
    GamePlan,
    Match,
    PolicyFactory,
    StoredModel,
    Trial,
    TurnComparison,
)
from arenalab.experiments.players import searching
from arenalab.experiments.profiles.learners import offline_learners, online_learners
from arenalab.experiments.profiles.sections import Count, GameSection, Keys, Place
from arenalab.experiments.value_loop import ValueLoop
from arenalab.sims.battlegrounds.environment.scenario import BOTS, LobbyScenario, SixTurnScenario
from arenalab.sims.battlegrounds.players.search import SEARCHES, SearchSettings
from arenalab.sims.battlegrounds.study.settings import Study
from arenalab.sims.simulator import Scenario
from arenalab.warehouse.writing.staging import Player

_GAMES_PER_TASK = 500
_SEARCHED_GAMES_PER_TASK = 10


class SixTurns(Settings):
    """The paper's comparison over the first six turns."""

    games: Count = 0
    """Games of each policy."""
    policies: tuple[str, ...] = ()
    """Of these, `greedy`, `expert` and the searches also play the turns of imported games."""
    stand_in_games: Count = 0
    """Scripted games for the `same_position` protocol, played while no real game is imported."""


class Evaluation(Settings):
    """How many whole games each policy plays."""

    games: dict[str, dict[str, Count]] = Field(default_factory=dict)
    """For bots and searches: by policy, then by the bot in the other seven seats."""
    model_games: dict[str, Count] = Field(default_factory=dict)
    """For each model and each of the user's policies: by the bot in the other seven seats."""
    selection_games: Count = 0
    """For each model, against the field that it trained on."""


class BattlegroundsSection(GameSection):
    """What to play, train and evaluate in Battlegrounds."""

    search: dict[str, Keys] = Field(default_factory=dict)
    """Each search's settings, by its policy name."""
    value: ValueLoop | None = None
    """The loop of the value network."""
    six_turns: SixTurns = SixTurns()
    evaluation: Evaluation = Evaluation()
    study: Study = Study()

    def plan(self, place: Place) -> GamePlan:
        """Check the section and list its work in eight-player lobbies."""
        for name in self.scenarios:
            (place / "scenarios").check(name, ("lobby", "six_turns"), "scenario")
        factories, sizes, lobby = self._factories(place), self.evaluation, self._lobby(place)
        rivals = []
        games = dict.fromkeys(self.policies, sizes.model_games) | sizes.games
        for name, fields in games.items():
            (place / "evaluation" / "games").check(name, factories, "policy")
            for field, count in fields.items():
                rivals.append(_match(self._lobby(place, field, count), name, factories, count))
        trials = [
            Trial(self._lobby(place, field, count), 0, count)
            for field, count in sizes.model_games.items()
        ]
        return GamePlan(
            behaviour=tuple(
                _match(lobby, name, factories, count)
                for name, count in self.behaviour.episodes.items()
            ),
            online=tuple(online_learners(self, {"lobby": lobby}, place)),
            offline=tuple(offline_learners(self, {"lobby": lobby}, place)),
            rivals=tuple(rivals),
            trials=(*trials, Trial(lobby, sizes.selection_games, 0)),
        )

    def six_turn_matches(self, place: Place) -> tuple[Match, ...]:
        """The same six-turn games for each policy of the comparison."""
        scenario = self._six_turns(place)
        factories, names = self._factories(place), dict.fromkeys(self.six_turns.policies)
        for name in names:
            (place / "six_turns" / "policies").check(name, factories, "policy")
        return tuple(_match(scenario, name, factories, self.six_turns.games) for name in names)

    def turn_comparison(self, place: Place) -> TurnComparison:
        """Those policies of the comparison that can start from any position."""
        able: dict[str, str | SearchSettings] = {"greedy": "greedy", "expert": "expert"}
        able |= self._searches(place)
        policies = {name: able[name] for name in self.six_turns.policies if name in able}
        return TurnComparison(
            policies, self._six_turns(place).battles, self.six_turns.stand_in_games
        )

    def checked_study(self, place: Place) -> Study:
        """The study, once its cards are known to exist."""
        if self.study.names_cards:  # imported late, as it loads the engine
            from arenalab.sims.battlegrounds.study.lobbies import check_cards

            check_cards(self.study, str(place / "study"))
        return self.study

    def _six_turns(self, place: Place) -> SixTurnScenario:
        keys = self.scenarios.get("six_turns", {}) | {"name": "six_turns"}
        return SixTurnScenario.parse(keys, str(place / "scenarios" / "six_turns"))

    def _lobby(self, place: Place, field: str | None = None, games: int = 0) -> LobbyScenario:
        keys = self.scenarios.get("lobby", {}) | {"name": "lobby"}
        if field is not None:
            (place / "evaluation").check(field, BOTS, "field")
            keys["field"] = field
        if games == 1:
            raise InputError(f"{place / 'evaluation'}: an interval needs at least 2 games, not 1.")
        return LobbyScenario.parse(keys, str(place / "scenarios" / "lobby"))

    def _searches(self, place: Place) -> dict[str, SearchSettings]:
        for name in self.search:
            (place / "search").check(name, SEARCHES, "search")
        return {
            name: kind.parse(self.search.get(name, {}), str(place / "search" / name))
            for name, kind in SEARCHES.items()
        }

    def _factories(self, place: Place) -> dict[str, PolicyFactory | StoredModel]:
        searches = {
            name: partial(searching, search) for name, search in self._searches(place).items()
        }
        return self.factories(place, BOTS, dict(searches))


def _match(
    scenario: Scenario, name: str, factories: dict[str, PolicyFactory | StoredModel], games: int
) -> Match:
    per_task = _SEARCHED_GAMES_PER_TASK if name in SEARCHES else _GAMES_PER_TASK
    return Match(scenario, Player(name), factories[name], games, per_task)

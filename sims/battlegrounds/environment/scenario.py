"""The two ways to play Battlegrounds. Importing this module does not load the engine."""

from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field, StrictBool

from arenalab._errors import did_you_mean
from arenalab._settings import Settings
from arenalab.sims.measures import MEAN_PLACE
from arenalab.sims.simulator import Scenario, Simulator

BOTS = ("random", "greedy", "expert")


def _bot_name(name: str) -> str:
    if name not in BOTS:
        hint = did_you_mean(name, BOTS) or f" The bots are {', '.join(BOTS)}."
        raise ValueError(f'there is no bot "{name}".{hint}')
    return name


_Bot = Annotated[str, AfterValidator(_bot_name)]
_Reward = Annotated[float, Field(strict=True, ge=-1e6, le=1e6)]


class Rewards(Settings):
    """The weights of a lobby's two rewards."""

    place: _Reward = 1.0
    """At the end, times a score that falls evenly from 1 for first place to -1 for eighth."""
    damage: _Reward = 0.0
    """After each battle, times the damage dealt, or minus that taken, over a hero's 40 health."""


class LobbyScenario(Scenario):
    """One seat of a whole eight-player game."""

    game: ClassVar[str] = "battlegrounds"
    measure = MEAN_PLACE

    field: _Bot = "greedy"
    """The bot in the other seven seats."""
    heroes: StrictBool = True
    """Whether each seat chooses one of four heroes. Without them there are no hero powers."""
    rewards: Rewards = Rewards()

    def open(self, size: int) -> Simulator:
        from arenalab.sims.battlegrounds.environment.simulator import LobbySimulator

        return LobbySimulator(
            self,
            size,
            self.field,
            self.heroes,
            place_reward=self.rewards.place,
            damage_reward=self.rewards.damage,
        )


class SixTurnScenario(Scenario):
    """The paper's setting: six turns against boards that do not depend on the player's moves."""

    game: ClassVar[str] = "battlegrounds"

    field: _Bot = "expert"
    """The bot that built the opposing boards."""
    heroes: StrictBool = False
    """Whether both sides have heroes."""
    battles: int = Field(default=2000, strict=True, ge=1, le=10_000_000)
    """Simulated battles behind each turn's odds."""

    def open(self, size: int) -> Simulator:
        from arenalab.sims.battlegrounds.environment.simulator import SixTurnSimulator

        return SixTurnSimulator(
            self, size, self.field, self.heroes, scripted=True, battles=self.battles
        )


SCENARIOS: dict[str, Scenario] = {
    "lobby": LobbyScenario(name="lobby"),
    "six_turns": SixTurnScenario(name="six_turns"),
}

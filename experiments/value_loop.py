"""The `[battlegrounds.value]` section of a profile."""

from typing import Literal

from pydantic import Field, field_validator

from arenalab._errors import did_you_mean
from arenalab._settings import Settings
from arenalab.learning.value.settings import ValueSettings
from arenalab.sims.battlegrounds.environment.scenario import BOTS
from arenalab.sims.battlegrounds.players.search.settings import SelfPlaySettings
from arenalab.sims.seeds import MAX_EPISODES

OPPONENTS = (*BOTS, "champion", "earlier_champion", "packaged", "anchor", "exploiter")


class ValueLoop(Settings):
    """One night of the value network."""

    lobbies: int = Field(strict=True, ge=1, le=MAX_EPISODES)
    """Lobbies that the champion plays before the training, on any number of workers."""
    practice_lobbies: int = Field(default=0, strict=True, ge=0, le=MAX_EPISODES)
    """Lobbies that the network plays while it trains, in rounds of 25."""
    exploiter_lobbies: int = Field(default=0, strict=True, ge=0, le=MAX_EPISODES)
    """Lobbies in which a copy of the champion first learns to beat the champion alone. It is then
    the `exploiter` of the practice. Without them, that name stands for the champion."""
    start: Literal["last_challenger", "champion", "nothing"] = "last_challenger"
    """As a learner's `start`. `nothing` is the control: every night is a first night."""
    first_weights: Literal["packaged", "random"] = "packaged"
    """Where a first night's training starts."""
    nights: int = Field(default=6, strict=True, ge=1)
    """The window: training reads the games of this many runs, tonight's included."""
    duel_lobbies: int = Field(default=1000, strict=True, ge=2, le=MAX_EPISODES)
    """Lobbies in which the new network and the champion have four seats each."""
    ladder_lobbies: int = Field(default=100, strict=True, ge=2, le=MAX_EPISODES)
    """Lobbies that rate the new network beside the champion, an earlier one and the anchor."""
    evaluation_games: int = Field(default=200, strict=True, ge=2, le=MAX_EPISODES)
    """Games of the new network, as `mcts`, among seven scripted experts."""
    evaluation_battles: int = Field(default=300, strict=True, ge=1, le=10**12)
    """The budget of each search in those games."""
    self_play: SelfPlaySettings = SelfPlaySettings()
    training: ValueSettings = ValueSettings()

    @field_validator("self_play")
    @classmethod
    def _know_the_opponents(cls, self_play: SelfPlaySettings) -> SelfPlaySettings:
        for name in self_play.opponents:
            if name not in OPPONENTS:
                hint = did_you_mean(name, OPPONENTS) or f" The choices are {', '.join(OPPONENTS)}."
                raise ValueError(f'there is no opponent "{name}".{hint}')
        return self_play

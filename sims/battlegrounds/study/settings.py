"""What a profile says about a study. Importing this module does not load the engine."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StrictBool, model_validator

from arenalab._settings import Settings
from arenalab.sims.seeds import MAX_EPISODES

UNCHANGED = "unchanged"

_Amount = Annotated[int, Field(strict=True, ge=0, le=100)]
_Positive = Annotated[int, Field(strict=True, ge=1, le=100)]
_OneToSeven = Annotated[int, Field(strict=True, ge=1, le=7)]


def _by_tier(tiers: int) -> AfterValidator:
    def check(numbers: tuple[int, ...]) -> tuple[int, ...]:
        if len(numbers) != tiers:
            raise ValueError(f"give a number for each of tiers 1 to {tiers}, not {len(numbers)}.")
        return numbers

    return AfterValidator(check)


class MinionChange(Settings):
    """What is left out stays as it is printed."""

    attack: int | None = Field(default=None, strict=True, ge=0, le=1000)
    """The golden minion gets twice this, as it does of `health`."""
    health: int | None = Field(default=None, strict=True, ge=1, le=1000)
    """Its printed health. Tokens can be changed too."""
    tier: int | None = Field(default=None, strict=True, ge=1, le=6)
    """The pool then has as many copies of it as is usual for that tier."""
    present: StrictBool | None = None
    """Whether it is in the pool. A card that names it still summons it."""


class HeroChange(Settings):
    """What is left out stays as it is printed."""

    health: int | None = Field(default=None, strict=True, ge=1, le=1000)
    """Its starting health."""
    power_cost: _Amount | None = None
    """A passive power has no cost to change."""
    present: StrictBool = True
    """Whether it is dealt. Its power can still be discovered."""


class RuleChange(Settings):
    """New values for the game's rules. Costs, gold, copies and health go up to 100."""

    starting_health: _Positive | None = None
    """Every hero's health moves by as much as this does."""
    first_gold: _Positive | None = None
    """The gold of turn 1."""
    max_gold: _Positive | None = None
    """The most gold that a turn can have."""
    minion_cost: _Positive | None = None
    """The price of a minion."""
    refresh_cost: _Amount | None = None
    """The price of a refresh."""
    sell_price: _Amount | None = None
    """What Bob pays for a minion."""
    tribes_in_lobby: _OneToSeven | None = None
    """How many of the seven tribes a lobby has."""
    pool_copies: Annotated[tuple[_Positive, ...], _by_tier(6)] | None = None
    """Copies of each minion in the pool, for each of the six tiers."""
    tavern_size: Annotated[tuple[_OneToSeven, ...], _by_tier(6)] | None = None
    """Offers in the tavern, 7 at most, for each of the six tiers."""
    upgrade_cost: Annotated[tuple[_Amount, ...], _by_tier(5)] | None = None
    """The cost of leaving each tier."""


class Change(Settings):
    """A balance change. Cards go by their names."""

    minions: dict[str, MinionChange] = Field(default_factory=dict)
    heroes: dict[str, HeroChange] = Field(default_factory=dict)
    rules: RuleChange = RuleChange()


class Study(Settings):
    """The same lobbies, played in the unchanged game and under each change."""

    lobbies: int = Field(default=0, strict=True, ge=0, le=MAX_EPISODES)
    """Lobbies of the unchanged game, and again of each change."""
    bot: Literal["expert", "greedy", "mcts"] = "expert"
    """It plays all eight seats, so the tier lists say what works for it. The scripts cannot use
    every hero power. `mcts` can, and is the packaged network at a budget of 1, and slower."""
    forced_heroes: tuple[str, ...] = Field(default=(), max_length=8)
    """Up to eight that are in every lobby, with their tribes. The others are dealt at random."""
    min_games: int = Field(default=30, strict=True, ge=2, le=MAX_EPISODES)
    """The floor: what fewer seats held is in no tier list."""
    changes: dict[str, Change] = Field(default_factory=dict, max_length=64)
    """Up to 64 balance changes, under names of your choice."""

    @model_validator(mode="after")
    def _can_be_compared(self) -> Self:
        if UNCHANGED in map(str.lower, self.changes):
            raise ValueError(f'"{UNCHANGED}" is the game as it is. Give the change another name.')
        if self.lobbies < 2 and (self.lobbies or self.changes):
            raise ValueError(f"an interval needs at least 2 lobbies, not {self.lobbies}.")
        return self

    @property
    def games(self) -> dict[str, Change]:
        """The unchanged game, and then each change."""
        return {UNCHANGED: Change(), **self.changes}

    @property
    def names_cards(self) -> bool:
        """Whether checking it takes the engine."""
        return bool(self.forced_heroes) or any(c.minions or c.heroes for c in self.changes.values())

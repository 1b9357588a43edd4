"""What a profile may set about each search, and about the play that trains `mcts`."""

from typing import Annotated, Literal

from pydantic import Field

from arenalab._settings import Settings


class SearchSettings(Settings):
    """What the searches share."""

    battles: int = Field(default=60_000, strict=True, ge=1, le=10**12)
    """The budget of one search. A turn has another after each random event."""


class PaperSearch(SearchSettings):
    """`mcts_paper`: the paper's search, which plays for the coming battle alone."""

    battles_per_node: int = Field(default=200, strict=True, ge=1, le=1_000_000)
    """Simulated battles that score one node."""
    exploration: float = Field(default=2**0.5, ge=0, le=1000)
    """The constant c of the UCB formula."""


class ValueSearch(SearchSettings):
    """`mcts`: by default it plays for the final place, which a fitted network estimates."""

    battles: int = Field(default=2_000, strict=True, ge=1, le=10**12)
    """The budget of one search. A turn has another after each random event."""
    objective: Literal["place", "battle"] = "place"
    """The final place, or the paper's: the coming battle's win rate plus its mean damage dealt."""
    model_id: str | None = Field(default=None, pattern="^(champion|[0-9a-f]{16})$")
    """A value network of the home, or `champion` for the profile's. By default, the packaged."""


class BattleSearch(ValueSearch):
    """`mcts_battle`: `mcts` with the paper's objective, so that one run can hold both."""

    battles: int = Field(default=24_000, strict=True, ge=1, le=10**12)
    """The budget of one search. Six turns then take about as many battles as `mcts_paper`'s."""
    objective: Literal["place", "battle"] = "battle"
    """As for `mcts`."""


class LoadedSearch(ValueSearch):
    """`mcts` with the weights of its `model_id`, so that it can play where the home is not."""

    file: bytes = Field(repr=False, exclude=True)


class SelfPlaySettings(Settings):
    """The lobbies that the value network learns from."""

    learners: tuple[Annotated[int, Field(strict=True, ge=1, le=8)], ...] = Field(
        default=(4, 6, 7, 8, 8), min_length=1
    )
    """How many seats of a lobby learn. Each lobby draws one of these numbers."""
    opponents: dict[str, Annotated[float, Field(gt=0, le=1e6)]] = Field(
        default={"expert": 4, "earlier_champion": 2, "anchor": 1, "exploiter": 1}, min_length=1
    )
    """The league: who takes the other seats, each with the weight of being drawn. The names are
    `random`, `greedy`, `expert`, `champion`, `earlier_champion` (one of the four before it),
    `packaged`, `anchor` (the ladder's fixed rung) and `exploiter` (see `exploiter_lobbies`)."""
    dealt_heroes: float = Field(default=0.2, ge=0, le=1)
    """The share of learners whose hero is drawn at random, so that every one is learned. The rest
    choose as players do. Otherwise whoever has a good hero would expect too good a place."""
    builds: float = Field(default=0.25, ge=0, le=1)
    """The share of learners whose warband is rebuilt around one tribe in mid-game, as people's are.
    They then favour that tribe."""
    odd_positions: float = Field(default=0.05, ge=0, le=1)
    """The share of learners that take over from a bot in mid-game, half of them at low health."""
    noise: float = Field(default=0.02, ge=0, le=10)
    """The most that chance adds to the logit of a learner's step, so that near ties vary."""
    tier_bias: float = Field(default=0.2, ge=0, le=10)
    """The most that a learner adds, for a whole game, to the logit of an upgrade."""
    power_bias: float = Field(default=0.15, ge=0, le=10)
    """The most that a learner adds, for a whole game, to the logit of using its hero power. Some
    take away as much, and so save the power for later."""
    card_bias: float = Field(default=0.08, ge=0, le=10)
    """The most that a learner adds, for a whole game, to a logit for a card on its board."""
    random_steps: float = Field(default=0.003, ge=0, le=1)
    """The share of a learner's steps that are drawn uniformly."""

"""What a profile may set about each search."""

from pydantic import Field

from arenalab.sims.settings import Settings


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
    """`mcts`: plays for the final place, which a fitted network estimates."""

    battles: int = Field(default=4_000, strict=True, ge=1, le=10**12)
    """The budget of one search. A turn has another after each random event."""

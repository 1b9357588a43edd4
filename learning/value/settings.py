"""What a profile may set about the training of the value network."""

from pydantic import Field

from arenalab.sims.settings import Settings


class ValueSettings(Settings):
    """The hyperparameters of TD(λ) on stored games."""

    updates: int = Field(default=4000, strict=True, ge=1)
    """Gradient steps."""
    batch_size: int = Field(default=1024, strict=True, ge=16, le=2**18)
    """States in each update, in stretches of 16 that follow one another in a game."""
    learning_rate: float = Field(default=3e-4, gt=0, le=1)
    """Adam's, which stays level after a short rise. Random weights need about 1e-3."""
    parent_share: float = Field(default=0.4, ge=0, lt=1)
    """The result is the mean of the weights over the training, with this share of the parent's."""
    weight_decay: float = Field(default=0.02, ge=0, le=1)
    """Decoupled, as in AdamW."""
    fresh_share: float = Field(default=0.8, ge=0, le=1)
    """Of each batch, the share from the latest rounds of practice. The rest is from the window."""
    fresh_states: int = Field(default=200_000, strict=True, ge=1000, le=10**7)
    """How many states of those rounds are kept."""
    trace_decay: float = Field(default=0.85, ge=0, le=1)
    """λ, for each step of a turn. Higher trusts the game more and the network less."""

"""What a profile may set about the training of the value network."""

from pydantic import Field

from arenalab._settings import Settings


class ValueSettings(Settings):
    """The hyperparameters of TD(λ) with a replay buffer."""

    updates: int = Field(default=4000, strict=True, ge=1)
    """Gradient steps. They are spread evenly over the rounds of practice."""
    batch_size: int = Field(default=1024, strict=True, ge=16, le=2**18)
    """States in each update."""
    learning_rate: float = Field(default=8e-4, gt=0, le=1)
    """Adam's, after a short rise. Random weights need about 2e-3."""
    final_rate_share: float = Field(default=0.3, ge=0, le=1)
    """The rate falls in a straight line to this share of itself."""
    weight_decay: float = Field(default=0.02, ge=0, le=1)
    """Decoupled, as in AdamW."""
    averaged_updates: int = Field(default=1000, strict=True, ge=1)
    """The result is a moving average of the weights over about this many updates."""
    replay_states: int = Field(default=400_000, strict=True, ge=1000, le=10**7)
    """The size of the replay buffer. A state takes 600 bytes."""
    stored_states: int = Field(default=2000, strict=True, ge=1, le=10**6)
    """States from the warehouse that join the buffer with each round of practice."""
    trace_decay: float = Field(default=0.6, ge=0, le=1)
    """λ, for each step of a turn. Higher trusts the game more and the network less."""

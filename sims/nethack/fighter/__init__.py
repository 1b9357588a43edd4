"""The fighter: one encoder for the arena and the real game, and the player of the real game."""

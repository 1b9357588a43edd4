"""The nightly loop of the Battlegrounds value network: self-play, training and the duel."""

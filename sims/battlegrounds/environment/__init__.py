"""One seat of a lobby as a learning environment: its observations, actions and rewards."""

"""The games, and the episode record that they share."""

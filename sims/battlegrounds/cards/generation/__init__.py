"""Turns the game's card definitions into the rows of a `facts.json`."""

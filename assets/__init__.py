"""Dagster assets: the wiring between the games, the learners and the warehouse."""

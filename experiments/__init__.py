"""Profiles, and the work that they describe: playing, training and promotion. No Dagster."""

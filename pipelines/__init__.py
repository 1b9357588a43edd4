"""Dagster definitions, and the profiles that size a run."""

"""Keeping the home sound: checking, repairing and deleting what was replaced."""

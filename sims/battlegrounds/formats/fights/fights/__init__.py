"""Fights as players write them down, and their odds."""

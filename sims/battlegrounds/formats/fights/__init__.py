"""Fights and positions as players write them down."""

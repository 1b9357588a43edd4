"""Advice on a position in the recruit phase, as players write it down."""

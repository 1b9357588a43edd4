"""Policies side by side on their shared fights, for a paper."""

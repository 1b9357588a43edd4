"""Hearthstone Battlegrounds."""

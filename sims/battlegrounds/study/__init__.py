"""Lobbies of one bot, for tier lists and for trying balance changes."""

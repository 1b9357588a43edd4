"""Recorded games as rows of tables, and policies compared on their turns."""

"""Battlegrounds: its tables, results, claims and charts."""

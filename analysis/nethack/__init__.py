"""The NetHack arena: its tables, results, claims and charts."""

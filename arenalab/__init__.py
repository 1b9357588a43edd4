"""ArenaLab."""

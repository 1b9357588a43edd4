"""Programs for those who change ArenaLab. They are no part of the package."""

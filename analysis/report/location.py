"""Where reports are kept."""

from pathlib import Path


def report_path(home: Path, profile: str) -> Path:
    """A profile has one report, which each run replaces."""
    return home / "reports" / f"{profile}.html"

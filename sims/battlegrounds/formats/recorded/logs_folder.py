"""The client's `Logs` folder, which has a `Hearthstone_<date>` folder for each time that it ran."""

import re
from pathlib import Path

_POWER_LOG = re.compile(r"power(_old)?\.log(\.gz)?", re.IGNORECASE)
_SESSION = re.compile(r"Hearthstone_\d{4}(_\d\d){5}")


def power_logs(folder: Path) -> list[Path]:
    """Oldest first. The folder may be one session's, `Logs`, or the one that the game is in."""
    near = (path for pattern in ("*", "*/*", "*/*/*") for path in folder.glob(pattern))
    found = (path for path in near if _POWER_LOG.fullmatch(path.name))
    return sorted(found, key=lambda path: (path.parent, "_old" not in path.name.lower(), path))


def is_other_client_log(path: Path) -> bool:
    """Whether it is Zone.log or the like, which the client writes beside Power.log."""
    return bool(_SESSION.fullmatch(path.parent.name)) and "power" not in path.name.lower()

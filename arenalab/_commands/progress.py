"""A progress bar on standard error, for work that turns out to be long."""

import sys


class Progress:
    """Counts units of work. Work that takes under two seconds prints nothing."""

    def __init__(self, total: int, unit: str) -> None:
        from tqdm import tqdm

        interval = 0.5 if sys.stderr.isatty() else 10  # a log file keeps every redraw
        units = {"unit": "B", "unit_scale": True} if unit == "bytes" else {"unit": f" {unit}"}
        self._bar = tqdm(total=total, delay=2, mininterval=interval, leave=False, **units)
        self._drawn = False

    def advance(self, units: int) -> None:
        """Count this many more as done."""
        self._drawn |= bool(self._bar.update(units))

    def clear(self) -> None:
        """Erase the bar, so that other output starts on a clean line."""
        if self._drawn:
            self._bar.clear()

    def close(self) -> None:
        """Erase it for good, so that another bar can take its line."""
        self._bar.close()

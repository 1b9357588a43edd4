"""A line on standard error for work that turns out to be long."""

import sys
import time

_QUIET_SECONDS = 2.0
_SECONDS_BETWEEN = {True: 0.5, False: 10.0}  # by whether the line is redrawn on a terminal


class Progress:
    """Counts units of work. Quick work prints nothing."""

    def __init__(self, total: int, unit: str) -> None:
        self._total, self._unit, self._done = total, unit, 0
        self._start = time.monotonic()
        self._due = self._start + _QUIET_SECONDS
        self._redrawn = sys.stderr.isatty()
        self._showing = False

    def advance(self, units: int) -> None:
        """Note that this many more are done."""
        self._done += units
        now = time.monotonic()
        if now < self._due or self._done >= self._total:
            return
        self._due = now + _SECONDS_BETWEEN[self._redrawn]
        left = (now - self._start) * (self._total - self._done) / self._done
        self.clear()
        line = f"{self._done:,} of {self._total:,} {self._unit}, about {left:.0f} s left"
        print(line, end="" if self._redrawn else "\n", file=sys.stderr, flush=True)
        self._showing = self._redrawn

    def clear(self) -> None:
        """Make way for other output."""
        if self._showing:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._showing = False

"""What a training gives back."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isfinite
from statistics import fmean
from typing import NamedTuple

from arenalab.learning.model import Model
from arenalab.sims.errors import InputError

Progress = Callable[[int, int], None]
"""Told how much is done, and of how much."""

CURVE_POINTS = 50


class CurvePoint(NamedTuple):
    """The mean of a metric since the point before."""

    step: int
    """Actions taken online, or updates made offline."""
    metric: str
    value: float


@dataclass(frozen=True)
class Training:
    """A finished training."""

    model: Model
    curve: list[CurvePoint]
    estimated_return: float | None = None
    """The fitted-Q estimate of the model's mean return from the logs' first observations.

    It is discounted: compare it with the sum of `settings.discount ** t * reward` over an episode.
    """


class Curve:
    """Gathers measurements into points."""

    def __init__(self) -> None:
        self.points: list[CurvePoint] = []
        self._pending: defaultdict[str, list[float]] = defaultdict(list)

    def note(self, measurements: Mapping[str, float]) -> None:
        """Count these toward the next point."""
        for metric, value in measurements.items():
            if not isfinite(value):
                raise InputError(f"Training diverged: {metric} is {value}. Lower learning_rate.")
            self._pending[metric].append(value)

    def close_point(self, step: int) -> None:
        """Add a point for each metric that has been noted since the last."""
        for metric, values in sorted(self._pending.items()):
            self.points.append(CurvePoint(step, metric, fmean(values)))
        self._pending.clear()


def passes_mark(before: int, after: int, total: int, marks: int) -> bool:
    """Whether going from `before` to `after` reaches one of `marks` even marks up to `total`."""
    return before * marks // total < after * marks // total

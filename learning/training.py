"""The result of a training, and its learning curve."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isfinite
from statistics import fmean
from typing import NamedTuple

from arenalab.learning.model import Model
from arenalab.sims.errors import InputError

Progress = Callable[[int, int], None]
"""Takes the amount done and the total."""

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

    def record(self, measurements: Mapping[str, float]) -> None:
        """Count these toward the next point."""
        for metric, value in measurements.items():
            if not isfinite(value):
                raise InputError(f"Training diverged: {metric} is {value}. Lower learning_rate.")
            self._pending[metric].append(value)

    def close_point(self, step: int) -> None:
        """Add a point for each metric that has been recorded since the last."""
        for metric, values in sorted(self._pending.items()):
            self.points.append(CurvePoint(step, metric, fmean(values)))
        self._pending.clear()


def crosses_interval(before: int, after: int, total: int, intervals: int) -> bool:
    """Whether going from `before` to `after` completes one of `total`'s equal `intervals`."""
    return before * intervals // total < after * intervals // total

"""The result of a training, and its learning curve."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isfinite
from statistics import fmean
from typing import NamedTuple, Protocol

from arenalab.learning.model import DivergedError, Model

Progress = Callable[[int, int], None]
"""Takes the amount done and the total."""

CURVE_POINTS = 50
EVALUATED_POINTS = 5
"""The points, among those, at which the model so far plays some episodes."""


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

    def __post_init__(self) -> None:
        if not isfinite(estimate := self.estimated_return or 0):
            raise DivergedError(f"Training diverged: the fitted-Q estimate is {estimate}.")


class Monitor(Protocol):
    """Watches a training."""

    def evaluate(self, model: Model) -> Mapping[str, float]:
        """Measure the model so far."""

    def show(self, point: CurvePoint) -> None:
        """Take a point as soon as it is made."""


class Curve:
    """Gathers measurements into points."""

    def __init__(self, monitor: Monitor | None = None) -> None:
        self._monitor = monitor
        self.points: list[CurvePoint] = []
        self._pending: defaultdict[str, list[float]] = defaultdict(list)

    def record(self, measurements: Mapping[str, float]) -> None:
        """Count these toward the next point."""
        for metric, value in measurements.items():
            if not isfinite(value):
                raise DivergedError(f"Training diverged: {metric} is {value}. Lower learning_rate.")
            self._pending[metric].append(value)

    def close_point(self, step: int, model: Model | None = None) -> None:
        """Add a point for each metric recorded since the last, and for the monitor's of `model`."""
        if self._monitor and model:
            self.record(self._monitor.evaluate(model))
        for metric, values in sorted(self._pending.items()):
            self.points.append(CurvePoint(step, metric, fmean(values)))
            if self._monitor:
                self._monitor.show(self.points[-1])
        self._pending.clear()


def crosses_interval(before: int, after: int, total: int, intervals: int) -> bool:
    """Whether going from `before` to `after` completes one of `total`'s equal `intervals`."""
    return before * intervals // total < after * intervals // total

"""Statistics over runs and tasks, with intervals that cover the luck of both fights and trainings.

The statistics are those of Agarwal et al. (2021). Their bootstrap redraws runs for each task apart,
and takes the scores as exact. Here one model plays every task, and every model the same fights. So:

- The fights are bootstrapped within each task, with the same draw for every player.
- The trainings are jackknifed, with Student's t, as a bootstrap of a few is far too narrow.

The half-widths add in squares. Both hold some noise of the fights, so they err on the wide side.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import t, trim_mean

Array = NDArray[np.float64]
Flags = NDArray[np.bool_]

RESAMPLES = 2_000


class Estimate(NamedTuple):
    """A figure, or a curve of them, with its 95% interval."""

    value: Array
    low: Array
    high: Array


def resampled_sums(values: Array, rng: np.random.Generator) -> Array:
    """From players by fights, each player's sum: as played in row 0, then in each resample."""
    distinct, counts = np.unique(values, axis=1, return_counts=True)
    drawn = rng.multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    return np.asarray(np.vstack([counts, drawn]) @ distinct.T, np.float64)


def iqm(scores: Array) -> Array:
    """The mean of the middle half of all scores, of each matrix of runs by tasks."""
    return np.asarray(trim_mean(scores.reshape(len(scores), -1), 0.25, axis=1))


def mean_of_runs(scores: Array) -> Array:
    """The mean over the second axis."""
    return np.asarray(scores.mean(axis=1))


def estimate(
    statistic: Callable[[Array], Array],
    scores: Array,
    without_each: Sequence[Flags] = (),
    trainings: int = 0,
) -> Estimate:
    """`scores` has a row for each draw of the fights, as from `resampled_sums`, then one of runs.

    `without_each` has, for each training, the runs that remain when it is left out. `trainings`
    gives the degrees of freedom, if they are fewer than that.
    """
    figures = statistic(scores)
    low, middle, high = np.percentile(figures[1:], [2.5, 50, 97.5], axis=0)
    spread = 0.0
    if (count := len(without_each)) > 1:
        jackknifed = np.array([statistic(scores[:1, kept])[0] for kept in without_each])
        quantile = t.ppf(0.975, (trainings or count) - 1)
        spread = quantile * np.sqrt((count - 1) * jackknifed.var(axis=0))
    below, above = np.hypot(middle - low, spread), np.hypot(high - middle, spread)
    return Estimate(figures[0], figures[0] - below, figures[0] + above)

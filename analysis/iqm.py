"""The interquartile mean, with the stratified bootstrap interval of Agarwal et al. (2021)."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import trim_mean

_RESAMPLES = 10_000


def iqm(scores: NDArray[np.float64]) -> float:
    """The mean of the middle half of all scores. Rows are runs, and columns tasks."""
    return float(trim_mean(scores, 0.25, axis=None))


def iqm_interval(scores: NDArray[np.float64], seed: int = 0) -> tuple[float, float]:
    """The 95% percentile interval, with runs drawn again for each task apart."""
    runs, tasks = scores.shape
    drawn = np.random.default_rng(seed).integers(runs, size=(_RESAMPLES, runs, tasks))
    resampled = scores[drawn, np.arange(tasks)].reshape(_RESAMPLES, -1)
    low, high = np.percentile(trim_mean(resampled, 0.25, axis=1), [2.5, 97.5])
    return float(low), float(high)

"""Confidence intervals for figures that do not pass through SQL."""

from math import inf, sqrt

import numpy as np
from numpy.typing import ArrayLike

Z_95 = 1.96
_STUDENT_T = (inf, 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306)


def margin(samples: ArrayLike) -> float:
    """Half the width of the 95% Student's t interval of their mean. Infinite for one sample."""
    values = np.asarray(samples)
    return margin_of(float(values.var(ddof=1)), len(values)) if len(values) > 1 else inf


def margin_of(variance: float, count: int) -> float:
    """The same from the variance of two samples or more. The SQL macro `margin` agrees."""
    freedom = count - 1
    # Past the table, a series that is within 0.005 of the quantile. SciPy is slow to import.
    series = Z_95 + 2.372 / freedom + 2.823 / freedom**2
    return (_STUDENT_T[freedom] if freedom < len(_STUDENT_T) else series) * sqrt(variance / count)


def wilson(successes: float, trials: int) -> tuple[float, float]:
    """The 95% Wilson interval of a rate."""
    rate, weight = successes / trials, Z_95**2 / trials
    centre = rate + weight / 2
    half = sqrt(weight * rate * (1 - rate) + weight**2 / 4)
    return max(0, (centre - half) / (1 + weight)), min(1, (centre + half) / (1 + weight))

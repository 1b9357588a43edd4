"""Confidence intervals for figures that do not pass through SQL."""

from math import sqrt

Z_95 = 1.96


def wilson(successes: float, trials: int) -> tuple[float, float]:
    """The 95% Wilson interval of a rate."""
    rate, weight = successes / trials, Z_95**2 / trials
    centre = rate + weight / 2
    half = sqrt(weight * rate * (1 - rate) + weight**2 / 4)
    return max(0, (centre - half) / (1 + weight)), min(1, (centre + half) / (1 + weight))

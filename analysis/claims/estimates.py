"""Measurements with 95% intervals, and what they say about a claim."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import hypot, inf
from statistics import fmean
from typing import Literal

from arenalab.sims.intervals import margin, wilson

Verdict = Literal["holds", "fails", "inconclusive", "untested"]


@dataclass(frozen=True)
class Estimate:
    """A value and the ends of its interval."""

    value: float
    low: float
    high: float

    @classmethod
    def rate(cls, flags: Sequence[bool]) -> "Estimate":
        """The fraction that are true, with its Wilson interval."""
        hits = sum(flags)
        return cls(hits / len(flags), *wilson(hits, len(flags)))

    @classmethod
    def mean(cls, values: Sequence[float]) -> "Estimate":
        """With Student's t interval. A single value says nothing of the spread."""
        return cls.around(fmean(values), margin(values))

    @classmethod
    def around(cls, value: float, margin: float) -> "Estimate":
        """An interval that is as long on both sides."""
        return cls(value, value - margin, value + margin)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The difference of independent estimates, with Newcombe's square-and-add interval."""
        value = self.value - other.value
        return Estimate(
            value,
            value - hypot(self.value - self.low, other.high - other.value),
            value + hypot(self.high - self.value, other.value - other.low),
        )

    def above(self, bound: float) -> Verdict:
        """Holds or fails only if the whole interval agrees."""
        return "holds" if self.low > bound else "fails" if self.high <= bound else "inconclusive"

    def below(self, bound: float) -> Verdict:
        """Holds or fails only if the whole interval agrees."""
        return "holds" if self.high < bound else "fails" if self.low >= bound else "inconclusive"

    def between(self, low: float, high: float) -> Verdict:
        """Holds or fails only if the whole interval agrees."""
        return all_of([self.above(low), self.below(high)])

    def percent(self) -> str:
        """Such as "52.0% (50.0 to 54.0)"."""
        return self.text(".1f", "%", 100)

    def points(self) -> str:
        """A difference of rates, such as "+2.0 points (-1.0 to +5.0)"."""
        possible = Estimate(self.value, max(self.low, -1), min(self.high, 1))
        return (self if self.high == inf else possible).text("+.1f", " points", 100)

    def text(self, form: str, unit: str = "", scale: float = 1) -> str:
        """The value in this format, then its interval."""
        value, low, high = (format(scale * x, form) for x in (self.value, self.low, self.high))
        return f"{value}{unit} ({'no interval' if self.high == inf else f'{low} to {high}'})"


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on a claim of several parts."""
    found = set(verdicts)
    return "fails" if "fails" in found else "holds" if found == {"holds"} else "inconclusive"

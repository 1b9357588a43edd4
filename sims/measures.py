"""How well an episode went, in the terms that its scenario's results are given in."""

import json
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_SURVIVALS = ("win", "escaped")


@dataclass(frozen=True)
class Measure:
    """A figure for each episode, whose mean is a policy's score."""

    name: str
    _of_table: Callable[[pa.Table], object]
    sign: int = 1
    """-1 where a lower score is the better."""

    def of(self, summaries: pa.Table) -> NDArray[np.float64]:
        """The figure of each of these episodes, none of which ended in an engine error."""
        return np.asarray(self._of_table(summaries), np.float64)


def _places(summaries: pa.Table) -> list[int]:
    return [json.loads(details)["place"] for details in summaries["details"].to_pylist()]


MEAN_RETURN = Measure("mean return", lambda rows: rows["total_reward"].to_numpy())
WIN_RATE = Measure("win rate", lambda rows: rows["outcome"].to_numpy() == "win")
SURVIVAL_RATE = Measure(
    "survival rate", lambda rows: np.isin(rows["outcome"].to_numpy(), _SURVIVALS)
)
"""One less the failure rate: a timeout counts as a death."""
MEAN_PLACE = Measure("mean place", _places, sign=-1)

MEASURES = {one.name: one for one in (MEAN_RETURN, WIN_RATE, SURVIVAL_RATE, MEAN_PLACE)}

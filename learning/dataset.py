"""Logged episodes for a researcher's own d3rlpy algorithm."""

from collections.abc import Iterable, Mapping
from typing import Any

from arenalab.learning.logs import read_logs
from arenalab.learning.masked.buffer import MaskedDataset
from arenalab.learning.settings import LearnerSettings
from arenalab.sims.episodes import Episodes
from arenalab.sims.spec import Spec


def build_dataset(
    spec: Spec,
    episodes: Iterable[Episodes],
    *,
    n_steps: int = 1,
    discount: float = 0.99,
    seed: int = 0,
    lineage: Mapping[str, Any] | None = None,
) -> MaskedDataset:
    """A d3rlpy data set, whose batches `seed` decides.

    With `n_steps` above 1 a transition spans that many actions and sums their rewards with
    `discount`, which must then be the algorithm's `gamma`.
    """
    LearnerSettings.parse({"n_steps": n_steps, "discount": discount}, "data set")
    table = read_logs(spec, episodes)
    return MaskedDataset(
        spec, table, n_steps=n_steps, discount=discount, seed=seed, lineage=lineage or {}
    )

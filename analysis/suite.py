"""The table of offline methods on the frozen suite, with bootstrap intervals.

The bootstrap is stratified by set, as in Agarwal et al. (2021), and draws the test episodes again
as well as the trainings. All methods share each draw of episodes, so their differences are paired.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import trim_mean

from arenalab.learning.suite import FrozenSet
from arenalab.sims.seeds import named_seed

_Floats = NDArray[np.float64]
_RESAMPLES = 2000


@dataclass(frozen=True)
class Tested:
    """One training on one set, with the scores of its test episodes."""

    data_set: str
    method: str
    seed: int
    settings: Mapping[str, Any]
    players: Sequence[Mapping[str, Any]]
    """Those of the set, and last all of them together."""
    scores: Sequence[float | None]


def suite_table(trainings: Iterable[Tested]) -> tuple[list[str], list[list[str]]]:
    """The columns, a row for each set, and one for the IQM. The first method is the baseline."""
    by_set: dict[str, dict[str, list[Tested]]] = {}
    for one in trainings:
        by_set.setdefault(one.data_set, {}).setdefault(one.method, []).append(one)
    rows, normalised, methods = [], [], []
    for name, by_method in by_set.items():
        frozen, methods = FrozenSet.named(name), list(by_method)
        scores = np.array([[one.scores for one in own] for own in by_method.values()], np.float64)
        means = resampled_means(scores, named_seed(name))
        rows.append(_row(frozen, methods, by_method[methods[0]][0].players, _iqm(means)))
        span = frozen.champion_score - frozen.random_score
        normalised.append((means - frozen.random_score) / span)
    overall = _iqm(np.concatenate(normalised, axis=2))
    cells = [_with_interval(overall[:, column], ".2f") for column in range(len(methods))]
    rows.append(["IQM, normalised", "", "", *cells, "1", _lead(methods, overall, ".2f")])
    return ["set", "data", "best player", *methods, "champion", f"best over {methods[0]}"], rows


def resampled_means(scores: _Floats, seed: int) -> _Floats:
    """From methods x trainings x episodes to draws x methods x trainings. Draw 0 is the sample."""
    scores = scores[:, :, ~np.isnan(scores).any(axis=(0, 1))]
    methods, trainings, episodes = scores.shape
    rng = np.random.default_rng(seed)
    counts = rng.multinomial(episodes, np.full(episodes, 1 / episodes), _RESAMPLES + 1)
    drawn = rng.integers(trainings, size=(_RESAMPLES + 1, methods, trainings))
    counts[0], drawn[0] = 1, np.arange(trainings)
    return np.take_along_axis(np.tensordot(counts, scores, (1, 2)) / episodes, drawn, axis=2)


def _iqm(means: _Floats) -> _Floats:
    return np.asarray(trim_mean(means, 0.25, axis=2))


def _row(
    frozen: FrozenSet, methods: Sequence[str], players: Sequence[Mapping[str, Any]], draws: _Floats
) -> list[str]:
    measure = frozen.scenario.measure
    unit, form = (100, ".1f") if measure.name.endswith("rate") else (1, ".2f")
    best = max(players[:-1], key=lambda player: measure.sign * player["score"])
    return [
        frozen.name,
        *(
            f"{unit * one['score']:{form}} ± {unit * one['margin']:{form}}"
            for one in (players[-1], best)
        ),
        *(_with_interval(unit * draws[:, column], form) for column in range(len(methods))),
        f"{unit * frozen.champion_score:{form}}",
        _lead(methods, measure.sign * unit * draws, form),
    ]


def _lead(methods: Sequence[str], draws: _Floats, form: str) -> str:
    if len(methods) == 1:
        return ""
    best = 1 + int(draws[0, 1:].argmax())
    return f"{methods[best]} {_with_interval(draws[:, best] - draws[:, 0], '+' + form)}"


def _with_interval(draws: _Floats, form: str) -> str:
    low, high = np.percentile(draws[1:], [2.5, 97.5])
    return f"{draws[0]:{form}} ({low:{form}} to {high:{form}})"

"""The tables of a comparison, and their figures."""

import os
from collections.abc import Callable
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from arenalab._errors import InputError
from arenalab._outputs import output_file
from arenalab.analysis.charts.drawing import styled
from arenalab.analysis.comparison import figures
from arenalab.analysis.comparison.resampling import Array, Estimate, estimate, iqm, mean_of_runs
from arenalab.analysis.comparison.runs import Played
from arenalab.analysis.comparison.scores import resample

_THRESHOLDS = 101
_IMPROVEMENT = ("label", "policy", "variant", "over", "probability", "ci_low", "ci_high")
_DIFFERENCE = ("difference", "difference_low", "difference_high")


class Comparison:
    """Policies on their shared fights. Each training of each run seed is a run.

    Every interval is a 95% one, and covers the luck of the fights and of the trainings.
    """

    def __init__(self, played: Played) -> None:
        self._scores = scores = resample(played)
        self._runs = dict(list(scores.runs.groupby("label", sort=False)))
        self._sign = 1 if scores.is_normalised else played.measure.sign
        self.title: str = played.title + f", {len(scores.tasks)} tasks" * (len(scores.tasks) > 1)
        self.measure: str = played.measure.name
        """What `mean` and `difference` measure, such as the win rate."""
        self.score: str = "normalised score" if scores.is_normalised else self.measure
        """What a task's score is. Normalised, `random` scores 0 and the scripted expert 1."""
        self.tasks: list[str] = scores.tasks
        """The monsters of an arena, the roles of the dungeon, or the field of Battlegrounds."""
        self.notes: list[str] = played.notes + scores.notes
        """What was left out, and which settings or code differ."""
        self.scores: dict[str, Array] = {
            label: scores.by_task[0, own.index] for label, own in self._runs.items()
        }
        """By label, the matrix of runs by tasks that rliable takes."""
        self.table: pd.DataFrame = pd.DataFrame(map(self._row, self._runs.values()))
        """A row a policy and variant: `runs`, `fights`, `iqm` with `ci_low` and `ci_high`, and
        `mean` with `mean_low` and `mean_high`."""

    @cached_property
    def improvement(self) -> pd.DataFrame:
        """A row for each `label` and each that it is set `over`, paired on the same fights.

        `probability` is the chance that a run of the first beats one of the second in a random
        task, with a tie as a half. `difference` is the first's `mean` less the second's.
        """
        rows = filter(None, (self._pair(*pair) for pair in permutations(self._runs.values(), 2)))
        return pd.DataFrame(rows, columns=[*_IMPROVEMENT, *_DIFFERENCE])

    @cached_property
    def profiles(self) -> pd.DataFrame:
        """Performance profiles: the `fraction` of a label's scores that beat each `threshold`."""
        every = np.concatenate(list(self.scores.values()))
        room = max(0.02 * float(np.ptp(every)), 0.01)
        thresholds = np.linspace(every.min() - room, every.max() + room, _THRESHOLDS)

        def fractions(scores: Array) -> Array:
            flat = self._sign * scores.reshape(len(scores), -1)
            return np.stack([(flat > self._sign * one).mean(axis=1) for one in thresholds], axis=1)

        curves = []
        for own in self._runs.values():
            found = np.clip(self._estimate(fractions, self._scores.by_task, own), 0, 1)
            curve = dict(zip(("fraction", "ci_low", "ci_high"), found, strict=True))
            curves.append(pd.DataFrame({**_names(own), "threshold": thresholds, **curve}))
        return pd.concat(curves, ignore_index=True)

    def save_figure(
        self,
        path: str | os.PathLike[str],
        kind: Literal["iqm", "improvement", "profiles"] = "iqm",
        *,
        over: str = "expert",
    ) -> None:
        """Draw one table, in the format that the file's suffix names.

        `over` is the policy or label that `"improvement"` sets the others against.
        """
        named = Path(path) if Path(path).suffix else Path(path).with_suffix(".png")
        form = named.suffix[1:].lower()
        file, score = output_file(named, form), self.score + " (lower is better)" * (self._sign < 0)
        with styled():
            if kind == "iqm":
                figure = figures.intervals(self.table, "iqm", self.title, f"IQM of {score}")
            elif kind == "improvement":
                label = self._label(over)
                rows = self.improvement[self.improvement["over"] == label]
                figure = figures.improvement(rows, self.title, label)
            elif kind == "profiles":
                figure = figures.profiles(self.profiles, self.title, score)
            else:
                raise InputError(f'The figures are "iqm", "improvement" and "profiles": {kind!r}.')
            figure.savefig(file, format=form, dpi=200)

    def _label(self, name: str) -> str:
        plain = self.table[(self.table["policy"] == name) & (self.table["variant"] == "default")]
        if (label := next(iter(plain["label"]), name)) not in self._runs:
            raise InputError(f'over: "{name}" is none of {", ".join(self._runs)}.')
        return str(label)

    def _row(self, own: pd.DataFrame) -> dict[str, object]:
        sizes = {"runs": len(own), "fights": own.drop_duplicates("run_seed")["fights"].sum()}
        middle = self._estimate(iqm, self._scores.by_task, own)
        mean = self._estimate(mean_of_runs, self._scores.means, own)
        names = ("iqm", "ci_low", "ci_high", "mean", "mean_low", "mean_high")
        return _names(own) | sizes | dict(zip(names, map(float, (*middle, *mean)), strict=True))

    def _estimate(
        self, statistic: Callable[[Array], Array], scores: Array, own: pd.DataFrame
    ) -> Estimate:
        without_each = ~np.eye(len(own), dtype=bool) if _has_trainings(own) else ()
        return estimate(statistic, scores[:, own.index], list(without_each))

    def _pair(self, one: pd.DataFrame, other: pd.DataFrame) -> list[object] | None:
        """Only runs of one run seed have met the same fights."""
        pairs = one.reset_index().merge(other.reset_index(), on="run_seed")
        if pairs.empty:
            return None
        first, second = pairs["index_x"].to_numpy(), pairs["index_y"].to_numpy()
        # The nth trainings of the two are left out together, so a run seed's luck counts once.
        trained = [
            own.groupby("run_seed")
            .cumcount()
            .astype(str)
            .add(own["run_seed"].map("/{}".format))[at]
            for runs, at in ((one, first), (other, second))
            if _has_trainings(own := runs.loc[np.unique(at)])
        ]
        names = sorted({name for side in trained for name in side})
        without_each = [np.all([side != name for side in trained], axis=0) for name in names]
        fewest = min((side.nunique() for side in trained), default=0)
        by_task, means = self._sign * self._scores.by_task, self._scores.means
        wins = [np.sign(by_task[:, a] - by_task[:, b]) for a, b in zip(first, second, strict=True)]
        chances = np.stack([(1 + won.mean(axis=1)) / 2 for won in wins], axis=1)
        chance, gain = (
            estimate(mean_of_runs, values, without_each, fewest)
            for values in (chances, means[:, first] - means[:, second])
        )
        labels = *_names(one).values(), other["label"].iloc[0]
        return [*labels, *np.clip(chance, 0, 1).tolist(), *map(float, gain)]


def _names(runs: pd.DataFrame) -> dict[str, object]:
    return dict(runs.iloc[0][["label", "policy", "variant"]])


def _has_trainings(runs: pd.DataFrame) -> bool:
    """The runs of a script or of one model differ only by their fights."""
    return bool(runs["model_id"].nunique() > 1)

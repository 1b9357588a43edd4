"""Each run's score in each task, on the fights that all share, as played and resampled."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from arenalab._errors import InputError
from arenalab.analysis.comparison.resampling import Array, resampled_sums
from arenalab.analysis.comparison.runs import ANCHORS, Played

_PLAYER = ["policy", "whole_variant"]


@dataclass(frozen=True)
class Scores:
    """The arrays have a row for each draw of the fights. Row 0 is the fights as played."""

    runs: pd.DataFrame
    """Those that are shown, with their `fights`. Their index is their place in the arrays."""
    tasks: list[str]
    by_task: Array
    """Draws by runs by tasks."""
    means: Array
    """Draws by runs, in the measure's own units."""
    is_normalised: bool
    notes: list[str]


def resample(played: Played) -> Scores:
    """Scores are normalised if every run seed has both anchors."""
    runs, rng, notes = played.runs.copy(), np.random.default_rng(0), []
    sums: dict[tuple[int, str], Array] = {}
    sizes: dict[tuple[int, str], int] = {}
    for run_seed, own in runs.groupby("run_seed"):
        shared, note = _shared_fights(own, played.fights[played.fights["run_seed"] == run_seed])
        notes += note
        runs.loc[own.index, "fights"] = len(shared)
        for task, fights in shared.groupby("task"):
            drawn = resampled_sums(fights.to_numpy().T, rng)
            for column, run in enumerate(own.index):
                sums[run, task], sizes[run, task] = drawn[:, column], len(fights)
    every = sorted({task for _, task in sums})
    totals = [sum(sums.get((run, task), 0) for task in every) for run in runs.index]
    means = np.stack(totals, axis=1) / runs["fights"].to_numpy()
    tasks = [task for task in every if all((run, task) in sums for run in runs.index)]
    if not tasks:
        raise InputError("The run seeds have no task in common. Evaluate on more fights.")
    by_task = np.array([[sums[run, t] / sizes[run, t] for run in runs.index] for t in tasks]).T
    normalised = _normalised(runs, by_task * played.measure.sign)
    if normalised:
        by_task, kept = normalised
        tasks = [task for task, is_kept in zip(tasks, kept, strict=True) if is_kept]
    if dropped := [task for task in every if task not in tasks]:
        notes.append(
            f"Only `mean` and `difference` count {', '.join(dropped)}: in some run seed it has no "
            "fight, or the expert is no better than random."
        )
    shown = runs[runs["shown"]].astype({"fights": int})
    return Scores(shown, tasks, by_task, means, bool(normalised), list(dict.fromkeys(notes)))


def _shared_fights(runs: pd.DataFrame, fights: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Fights by players, in the order of `runs`."""
    every = fights.pivot(index=["task", "seed"], columns=_PLAYER, values="score")
    every = every.reindex(columns=pd.MultiIndex.from_frame(runs[_PLAYER])).dropna(how="all")
    shared, counts = every.dropna(), every.count().to_numpy()
    fewest = runs["label"].iloc[counts.argmin()]
    if shared.empty:
        raise InputError(f"{fewest} shares no fight with the others. Choose `policies` without it.")
    note = (
        f"Only the {len(shared):,} fights of {len(every):,} that all played count. {fewest} played "
        "the fewest: choose `policies` without it to use more."
    )
    return shared, [note] if len(shared) < len(every) else []


def _normalised(runs: pd.DataFrame, scores: Array) -> tuple[Array, list[bool]] | None:
    """Scaled in each draw by that draw's anchors, and which tasks have room between the two."""
    anchors = []
    for name in ANCHORS:
        own = runs[runs["policy"] == name]
        places = runs["run_seed"].map(dict(zip(own["run_seed"], own.index, strict=True)))
        if places.isna().any():
            return None
        anchors.append(scores[:, places.to_numpy(int)])
    zero, gaps = anchors[0], anchors[1] - anchors[0]
    if not (kept := (gaps[0] > 0).all(axis=0)).any():
        return None
    gaps = np.where(gaps > 0, gaps, gaps[0])  # a draw may close a narrow gap
    return (scores - zero)[..., kept] / gaps[..., kept], kept.tolist()

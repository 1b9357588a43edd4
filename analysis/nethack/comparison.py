"""A profile's policies side by side, by the interquartile mean of their normalised scores."""

import os
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arenalab._errors import InputError, did_you_mean
from arenalab._outputs import output_file
from arenalab.analysis.charts.drawing import draw_intervals, panels, styled
from arenalab.analysis.charts.night import Night
from arenalab.analysis.iqm import iqm, iqm_interval
from arenalab.warehouse.store import Warehouse

_SCORES = """(
    SELECT scores.*, results.variant AS whole_variant FROM nethack_normalised_scores AS scores
    JOIN nethack_results AS results USING (day, profile, run_seed, scenario, policy, monster)
    WHERE scores.model_id IS NOT DISTINCT FROM results.model_id
)"""
_WHOLE = {"variant": "whole_variant"}


@dataclass(frozen=True)
class Comparison:
    """Each monster is a task, and each training of each run seed is a run."""

    title: str
    table: pd.DataFrame
    """A row a policy and variant, with `runs`, `iqm`, `ci_low` and `ci_high`."""
    scores: dict[str, NDArray[np.float64]]
    """By label, the matrix of runs by tasks that rliable takes."""

    def save_figure(self, path: str | os.PathLike[str]) -> None:
        """Draw the means with their intervals, in the format that the file's suffix names."""
        named = Path(path) if Path(path).suffix else Path(path).with_suffix(".png")
        form = named.suffix[1:].lower()
        file = output_file(named, form)
        with styled():
            figure, (axes,) = panels(1, 1.1 + 0.3 * len(self.table))
            figure.set_figwidth(7)
            draw_intervals(axes, self.table, "iqm", self.table["label"])
            axes.set(title=self.title, xlabel="IQM of normalised score, with 95% intervals")
            figure.savefig(file, format=form, dpi=200)


def compare(store: Warehouse, profile: str, scenario: str, day: date | None) -> Comparison:
    """Of one day, by default the newest. Only the fresh runs that SQL pools are taken."""
    with store.connect() as connection:
        query = "SELECT profile, scenario, max(day) FROM nethack_results GROUP BY ALL"
        newest = {(row[0], row[1]): row[2] for row in connection.execute(query).fetchall()}
        if (profile, scenario) not in newest:
            hint = did_you_mean(f"{profile} {scenario}", map(" ".join, newest))
            raise InputError(f'The profile "{profile}" has no results in "{scenario}".{hint}')
        night = Night(connection, "nethack", profile, day or newest[profile, scenario])
        rows = night.rows(_SCORES, "monster <> 'all'")
        stale = night.rows("batches", "stale AND asset = 'nethack_results'")["run_seed"]
        pooled = night.rows("nethack_pooled_results", "monster = 'all'")
    pooled = pooled[pooled["scenario"] == scenario].explode("pooled_seeds")
    if outdated := set(stale) & set(pooled["pooled_seeds"]):
        raise InputError(f"nethack_results of {night.day} is stale for run seed {min(outdated)}.")
    pooled["run_seed"] = pooled["pooled_seeds"].astype(int)
    rows = rows.merge(pooled[["scenario", "policy", "run_seed", "variant"]].rename(columns=_WHOLE))
    if rows.empty:
        raise InputError(
            f'"{profile}" has no normalised scores on {night.day}. They need a run of that day '
            'with nethack.evaluation.policies = ["random"].'
        )
    runs = rows.pivot(
        index=["label", "run_seed", "training_seed"], columns="monster", values="score"
    ).dropna(axis="columns")
    if runs.empty:
        raise InputError(f'The run seeds of "{profile}" on {night.day} have no monster in common.')
    table = rows.drop_duplicates("label")[["label", "policy", "variant"]].reset_index(drop=True)
    scores = {label: runs.loc[label].to_numpy() for label in table["label"]}
    table["runs"] = [len(matrix) for matrix in scores.values()]
    table["iqm"] = [iqm(matrix) for matrix in scores.values()]
    # One run cannot be resampled, so it gets no interval rather than one of no width.
    table[["ci_low", "ci_high"]] = [
        iqm_interval(matrix) if len(matrix) > 1 else (np.nan, np.nan) for matrix in scores.values()
    ]
    return Comparison(f"{scenario}, {len(runs.columns)} monsters", table, scores)

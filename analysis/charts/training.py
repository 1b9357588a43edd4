"""Charts of how the models of either game learned."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from arenalab.analysis.charts.drawing import (
    Chart,
    add_legend,
    draw_intervals,
    lines_of,
    panels,
)
from arenalab.analysis.charts.night import Night
from arenalab.analysis.charts.palette import INK

_CURVES = "(FROM training_curves JOIN (SELECT model_id, learning FROM models) USING (model_id))"


def online_curves(night: Night) -> Iterator[Chart]:
    """The return of the training episodes."""
    rows = night.rows(_CURVES, "learning = 'online' AND metric = 'mean_return'")
    if not rows.empty:
        yield Chart(
            "Learning by playing",
            "The mean return of training episodes, exploration included. "
            "Each learner has a line for each run seed.",
            _curves(rows, "actions played", "return"),
        )


def offline_curves(night: Night) -> Iterator[Chart]:
    """The loss, as an offline learner plays no episodes."""
    rows = night.rows(_CURVES, "learning = 'offline' AND metric = 'loss'")
    if not rows.empty:
        yield Chart(
            "Learning from logs",
            "Each learner has a loss of its own, so compare the shapes and not the heights.",
            _curves(rows, "updates", "loss"),
        )


def returns(night: Night) -> Iterator[Chart]:
    """Fitted-Q estimates beside real returns."""
    rows = night.rows("model_scores", "real_return IS NOT NULL AND estimated_return IS NOT NULL")
    if rows.empty:
        return
    if rows["run_seed"].nunique() > 1:
        rows["label"] += rows["run_seed"].map(", seed {}".format)
    margin = rows["real_return_margin"].astype(float)
    rows = rows.assign(ci_low=rows["real_return"] - margin, ci_high=rows["real_return"] + margin)
    labels, scenarios = list(rows["label"].unique()), rows.groupby("scenario", sort=False)
    figure, places = panels(len(scenarios), 0.9 + 0.3 * len(labels))
    for axes, (scenario, own) in zip(places, scenarios, strict=True):
        draw_intervals(axes, own, "real_return", labels)
        heights = own["label"].map(labels.index)
        axes.scatter(own["estimated_return"], heights, marker="x", color=INK, zorder=4)
        axes.set(title=scenario, xlabel="discounted return")
        axes.update_datalim([(0, 0)])
        axes.autoscale(axis="x")
    yield Chart(
        "Estimated against real return",
        "A cross is the fitted-Q estimate, from logs alone. A dot is what the model then earned "
        "in evaluation, with the same discount, and its line is the interval.",
        figure,
    )


def _curves(rows: pd.DataFrame, steps: str, measure: str) -> Figure:
    scenarios = rows.groupby("scenario", sort=False)
    figure, places = panels(len(scenarios), 2.7)
    for axes, (scenario, shown) in zip(places, scenarios, strict=True):
        for own, style in lines_of(shown, rows):
            for _, curve in own.sort_values("step").groupby("run_seed"):
                axes.plot(curve["step"], curve["value"], marker="o" * (len(curve) == 1), **style)
        axes.set(title=scenario, xlabel=steps, ylabel=measure, xlim=(0, None))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(axis="y")
    add_legend(figure)
    return figure

"""The champions' strength, night by night."""

from collections.abc import Iterator

from matplotlib.axes import Axes

from arenalab.analysis.charts.drawing import INK, MUTED, Chart, colour, panels
from arenalab.analysis.charts.night import Night
from arenalab.analysis.charts.trend import mark_days

_TITLES = {"nethack": "NetHack", "battlegrounds": "Battlegrounds"}
_SCORES = {
    "nethack": "winning a fight",
    "battlegrounds": "outlasting one of seven scripted experts",
}


def strength(night: Night) -> Iterator[Chart]:
    """A panel for each title, with the scripted expert as its zero."""
    rows = night.history("ratings", "policy = 'champion'")
    if rows.empty:
        return
    groups = rows.groupby("scenario", sort=False)
    figure, places = panels(len(groups), 2.5)
    for axes, (scenario, own) in zip(places, groups, strict=True):
        mark_expert(axes, 0)
        for _, line in own.sort_values("day").groupby("run_seed"):
            axes.plot(line["day"], line["rating"], color=INK, marker="o" if len(line) <= 40 else "")
        axes.vlines(own["day"], own["ci_low"], own["ci_high"], colors=INK, linewidth=1, alpha=0.5)
        axes.set(title=scenario, ylabel="Elo over the expert")
        axes.margins(y=0.15)
        mark_days(axes, rows["day"].min(), night.day)
    yield Chart(
        f"{_TITLES[night.game]}: strength by night",
        "The champion after each night, on evaluation seeds, with its interval: a line for each "
        "run seed. A level stretch is one model holding its title. 400 points are ten times the "
        f"odds of {_SCORES[night.game]}.",
        figure,
    )


def mark_expert(axes: Axes, level: float) -> None:
    """A named line across the panel, at the scripted expert's level."""
    axes.axhline(level, color=colour("expert"))
    axes.annotate(
        "expert (scripted)",
        (1, level),
        xycoords=("axes fraction", "data"),
        xytext=(0, 3),
        textcoords="offset points",
        ha="right",
        color=MUTED,
    )

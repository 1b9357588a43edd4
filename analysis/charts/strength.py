"""The champions' strength, night by night."""

from collections.abc import Iterator

from matplotlib.axes import Axes

from arenalab.analysis.charts.drawing import Chart, add_legend, panels
from arenalab.analysis.charts.night import Night
from arenalab.analysis.charts.palette import COLOURS, INK, MUTED, palette
from arenalab.analysis.charts.trend import draw_nights, mark_days, marker

_TITLES = {"nethack": "NetHack", "battlegrounds": "Battlegrounds"}
_SCORES = {
    "nethack": "winning a fight, or in the dungeon of not failing it",
    "battlegrounds": "outlasting one of seven scripted experts",
}


def strength(night: Night) -> Iterator[Chart]:
    """A panel for each title, with the scripted expert as its zero."""
    rows = night.history("ratings", "policy = 'champion'")
    if rows.empty:
        return
    groups = rows.groupby("scenario", sort=False)
    figure, places = panels(len(groups), 2.5)
    seeds = {seed: f"run seed {seed}" for seed in sorted(set(rows["run_seed"]))}
    colours = palette(seeds.values())
    styles = {
        seed: {"label": name, "color": colours[name] if n else INK, "marker": marker(n)}
        for n, (seed, name) in enumerate(seeds.items())
    }
    for axes, (scenario, own) in zip(places, groups, strict=True):
        mark_expert(axes, 0)
        lines = own.sort_values("day").groupby("run_seed")
        draw_nights(axes, [(line, styles[seed]) for seed, line in lines], "rating")
        axes.set(title=scenario, ylabel="Elo over the expert")
        axes.margins(y=0.15)
        mark_days(axes, rows["day"].min(), night.day)
    if len(seeds) > 1:
        drawn = {str(line.get_label()): line for axes in places for line in axes.lines}
        add_legend(figure, {name: drawn[name] for name in seeds.values()})
    yield Chart(
        f"{_TITLES[night.game]}: strength by night",
        "The champion after each night, on evaluation seeds, with a line for each run seed. "
        "An interval covers the luck of that model's evaluation, not of its training. "
        "A level stretch is one model holding its title. 400 points are ten times the "
        f"odds of {_SCORES[night.game]}.",
        figure,
    )


def mark_expert(axes: Axes, level: float) -> None:
    """A named line across the panel, at the scripted expert's level."""
    axes.axhline(level, color=COLOURS["expert"])
    axes.annotate(
        "expert (scripted)",
        (1, level),
        xycoords=("axes fraction", "data"),
        xytext=(0, 3),
        textcoords="offset points",
        ha="right",
        color=MUTED,
    )

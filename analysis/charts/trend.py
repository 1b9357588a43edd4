"""A profile's results from night to night."""

from collections.abc import Iterator
from datetime import date, timedelta

from matplotlib.axes import Axes
from matplotlib.dates import DateFormatter, DayLocator
from matplotlib.ticker import PercentFormatter

from arenalab.analysis.charts.drawing import Chart, add_legend, lines_of, panels
from arenalab.analysis.charts.night import Night

_MOST_MARKED_NIGHTS = 40


def trend(night: Night) -> Iterator[Chart]:
    """Each default variant's headline result on every night up to this one."""
    is_arena = night.game == "nethack"
    if is_arena:
        rows = night.history("nethack_pooled_results", "monster = 'all' AND variant = 'default'")
        measure, groups = "win_rate", rows.groupby("scenario", sort=False)
    else:
        rows = night.history("battlegrounds_pooled_results", "variant = 'default'")
        measure, groups = "mean_place", rows.groupby("field")
    if rows.empty:
        return
    first, nights = rows["day"].min(), rows["day"].nunique()
    figure, places = panels(len(groups), 2.7)
    for axes, (name, shown) in zip(places, groups, strict=True):
        for own, style in lines_of(shown, rows):
            days, low, high = own["day"], own["ci_low"], own["ci_high"]
            if nights <= _MOST_MARKED_NIGHTS:
                axes.plot(days, own[measure], marker="o", clip_on=False, **style)
                axes.vlines(days, low, high, colors=style["color"], linewidth=1, alpha=0.6)
            else:
                axes.plot(days, own[measure], linewidth=1.1, **style)
                axes.fill_between(days, low, high, color=style["color"], alpha=0.15, linewidth=0)
        if is_arena:
            axes.set(title=name, ylim=(0, 1), ylabel="fights won")
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        else:
            axes.set(title=f"Against seven {name} bots", ylim=(8, 1), ylabel="mean place")
        mark_days(axes, first, night.day)
    add_legend(figure)
    yield Chart(
        "Trend over nights",
        f"Default variants on {nights} nights from {first}. A run seed meets the same evaluation "
        "seeds every night, so a script's line is level unless the engine, the profile or the "
        "run seeds changed."
        if nights > 1
        else f"Default variants on {first}, the only night to show. Each later night adds a point.",
        figure,
    )


def mark_days(axes: Axes, first: date, last: date) -> None:
    """Make the horizontal axis these days."""
    span = (last - first).days
    slack = timedelta(max(1, span // 30))
    axes.set(xlim=(first - slack, last + slack))
    axes.xaxis.set_major_locator(DayLocator(interval=span // 4 + 1))
    axes.xaxis.set_major_formatter(DateFormatter("%d %b" if span < 365 else "%b %Y"))
    axes.grid(axis="y")

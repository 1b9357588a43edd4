"""A profile's results from night to night."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import DateFormatter, DayLocator, date2num
from matplotlib.ticker import PercentFormatter

from arenalab.analysis.charts.drawing import Chart, add_legend, lines_of, panels
from arenalab.analysis.charts.night import Night
from arenalab.analysis.charts.totals import FAILURES, WINS

_MOST_MARKS = 8
"""On one line, if its nights are too many to mark each."""
_MOST_MARKED_NIGHTS = 14
_MARKERS = "os^DvPX<>*"
_MEASURES = {"win_rate": "fights won", "failure_rate": "fights failed", "mean_place": "mean place"}


def trend(night: Night) -> Iterator[Chart]:
    """Each default variant's headline result on every night up to this one."""
    if not (groups := list(_panels(night))):
        return
    rows = pd.concat([own[["day", "policy", "variant", "label"]] for *_, own in groups])
    first, nights = rows["day"].min(), rows["day"].nunique()
    labels = list(rows["label"].unique())
    figure, places = panels(len(groups), 2.9)
    for axes, (title, measure, shown) in zip(places, groups, strict=True):
        lines = [
            (own, style | {"marker": marker(labels.index(style["label"]))})
            for own, style in lines_of(shown, rows)
        ]
        draw_nights(axes, lines, measure)
        axes.set(title=title, ylabel=_MEASURES[measure])
        if measure == "mean_place":
            axes.set_ylim(8.3, 0.7)
        else:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        mark_days(axes, first, night.day)
    add_legend(figure)
    yield Chart(
        "Trend over nights",
        f"Default variants on {nights} nights from {first}, with their intervals. A night's points "
        "stand side by side. A run seed meets the same evaluation seeds every night, so a script's "
        "line is level unless the engine, the profile or the run seeds changed."
        if nights > 1
        else f"Default variants on {first}, the only night to show. Each later night adds a point.",
        figure,
    )


def _panels(night: Night) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each panel's title, its measure and its rows."""
    if night.game == "nethack":
        for table, measure in (WINS, "win_rate"), (FAILURES, "failure_rate"):
            rows = night.history(table, "variant = 'default'")
            for scenario, own in rows.groupby("scenario", sort=False):
                yield str(scenario), measure, own
    else:
        shown = "(variant = 'default' OR (policy, variant) = ('mcts', 'trained'))"
        for field, own in night.history("battlegrounds_pooled_results", shown).groupby("field"):
            yield f"Against seven {field} bots", "mean_place", own


def marker(number: int) -> str:
    """A shape that tells a line from its neighbours where colour does not."""
    return _MARKERS[number % len(_MARKERS)]


def draw_nights(
    axes: Axes, lines: Sequence[tuple[pd.DataFrame, dict[str, Any]]], measure: str
) -> None:
    """Lines over days, with intervals. No two have a mark in one place, so equal ones all show."""
    nights = max(len(own) for own, _ in lines)
    for number, (own, style) in enumerate(lines):
        share = (number + 0.5) / len(lines)
        days, low, high = date2num(list(own["day"])), own["ci_low"], own["ci_high"]
        if nights <= _MOST_MARKED_NIGHTS:
            days += 0.7 * (share - 0.5)
            axes.plot(days, own[measure], linewidth=1.1, **style)
            axes.vlines(days, low, high, colors=style["color"], linewidth=1, alpha=0.6)
        else:
            step = max(len(lines), nights // _MOST_MARKS)
            marks = (min(int(share * step), len(own) - 1), step)
            axes.plot(days, own[measure], linewidth=1.1, markevery=marks, **style)
            axes.fill_between(days, low, high, color=style["color"], alpha=0.12, linewidth=0)


def mark_days(axes: Axes, first: date, last: date) -> None:
    """Make the horizontal axis these days."""
    span = (last - first).days
    slack = max(0.6, span / 30)
    axes.set(xlim=(date2num(first) - slack, date2num(last) + slack))
    axes.xaxis.set_major_locator(DayLocator(interval=span // 4 + 1))
    axes.xaxis.set_major_formatter(DateFormatter("%d %b" if span < 365 else "%b %Y"))
    axes.grid(axis="y")

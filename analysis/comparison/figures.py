"""The figures of a comparison. Draw them within `styled`."""

import pandas as pd
from matplotlib.figure import Figure

from arenalab._errors import InputError
from arenalab.analysis.charts.drawing import add_legend, draw_intervals, lines_of, panels
from arenalab.analysis.charts.palette import MUTED, palette

_WIDTH = 7


def intervals(rows: pd.DataFrame, column: str, title: str, words: str) -> Figure:
    """A dot for each label, on its interval."""
    figure, (axes,) = panels(1, 1.1 + 0.3 * len(rows))
    figure.set_figwidth(_WIDTH)
    draw_intervals(axes, _coloured(rows), column, rows["label"])
    axes.set(title=title, xlabel=f"{words}, with 95% intervals")
    return figure


def improvement(rows: pd.DataFrame, title: str, over: str) -> Figure:
    """Each label's probability of improvement over one other."""
    if rows.empty:
        raise InputError(f"No other policy shares a run seed with {over}.")
    figure = intervals(rows, "probability", title, f"probability of beating {over}")
    figure.axes[0].axvline(0.5, color=MUTED, linewidth=1, linestyle=":")
    figure.axes[0].set_xlim(0, 1)
    return figure


def profiles(rows: pd.DataFrame, title: str, score: str) -> Figure:
    """A curve for each label, in its band."""
    figure, (axes,) = panels(1, 3.6)
    figure.set_figwidth(_WIDTH)
    for own, look in lines_of(_coloured(rows), rows):
        axes.plot(own["threshold"], own["fraction"], **look)
        band = own["threshold"], own["ci_low"], own["ci_high"]
        axes.fill_between(*band, color=look["color"], alpha=0.12, linewidth=0)
    axes.set(title=title, xlabel=score, ylabel="fraction of scores that are better")
    axes.grid()
    add_legend(figure)
    return figure


def _coloured(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(colour=rows["policy"].map(palette(rows["policy"])))

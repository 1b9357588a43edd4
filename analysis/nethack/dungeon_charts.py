"""Charts of the failure rates in the dungeon."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from arenalab.analysis.charts.drawing import Chart, add_legend, lines_of, panels
from arenalab.analysis.charts.night import Night

_MOST_MONSTERS = 13
_TITLES = {"depth": "By depth", "role": "By role", "monster": "By the commonest leaders"}


def failure_rates(night: Night) -> Iterator[Chart]:
    """For each scenario of the dungeon, the default variants by depth, role and monster."""
    rows = night.rows("nethack_dungeon_results", "variant = 'default' AND policy <> 'random'")
    rows = rows[rows["run_seed"] == rows["run_seed"].min()]
    for scenario, own in rows.groupby("scenario", sort=False):
        figure, places = panels(len(_TITLES), 4.6)
        for axes, (split, title) in zip(places, _TITLES.items(), strict=True):
            _draw_split(axes, own[own["split"] == split], split)
            axes.set_title(title)
        add_legend(figure)
        yield Chart(
            f"Failure rates: {scenario}",
            "A failure is a death or a timeout. Each rate has its 95% interval. In brackets "
            f"are the evaluation fights, of run seed {own['run_seed'].iloc[0]}.",
            figure,
        )


def _draw_split(axes: Axes, rows: pd.DataFrame, split: str) -> None:
    fights = rows.groupby(split)["episodes"].max()
    fights = fights.nlargest(_MOST_MONSTERS) if split == "monster" else fights
    rows = rows[rows[split].isin(fights.index)]
    heights = {name: height for height, name in enumerate(fights.index)}
    lines = list(lines_of(rows, rows))
    for number, (own, style) in enumerate(lines):
        height = own[split].map(heights) + 0.7 * ((number + 0.5) / len(lines) - 0.5)
        axes.hlines(height, own["ci_low"], own["ci_high"], colors=style["color"], linewidth=1)
        axes.plot(own["failure_rate"], height, **style | {"linestyle": ""}, marker="o", ms=3.5)
    axes.set_yticks(range(len(fights)), [f"{name} ({count:,})" for name, count in fights.items()])
    axes.set(xlim=(0, None), ylim=(len(fights) - 0.5, -0.5), xlabel="fights failed")
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="x")

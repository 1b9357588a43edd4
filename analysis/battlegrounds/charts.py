"""Charts of the Battlegrounds results, the paper's figures among them."""

from collections.abc import Iterator

from matplotlib.ticker import MaxNLocator, PercentFormatter

from arenalab.analysis.charts.drawing import (
    Chart,
    add_legend,
    draw_intervals,
    is_narrow,
    lines_of,
    panels,
)
from arenalab.analysis.charts.night import Night
from arenalab.analysis.charts.palette import MUTED
from arenalab.warehouse.tables.queries import read_sql

_MEASURES = {
    "win": "Battles won",
    "loss": "Battles lost",
    "damage_dealt": "Damage dealt",
    "damage_taken": "Damage taken",
}
_SOURCES = {
    "recorded": "Imported games of people, which are not the paper's three.",
    "scripted": "Simulated games: no person plays in them.",
}
_PROTOCOLS = {
    "carried": "Each policy carries its own board from turn to turn.",
    "same_position": "Each turn starts where the game's own player did.",
}


def turns(night: Night) -> Iterator[Chart]:
    """The paper's Figures 2 to 4, as means over the games."""
    by_turn = night.rows(f"({read_sql('report_turns')})")
    for (source, protocol), rows in by_turn.groupby(["source", "protocol"]):
        figure, places = panels(len(_MEASURES), 1.9 if is_narrow() else 2.7, across=4)
        for axes, (name, title) in zip(places, _MEASURES.items(), strict=True):
            for own, style in lines_of(rows, rows):
                mean, margin = own[name], own[f"{name}_margin"].astype(float)
                axes.plot(own["turn"], mean, marker="o", clip_on=False, **style)
                band = {"color": style["color"], "alpha": 0.13, "linewidth": 0}
                axes.fill_between(own["turn"], mean - margin, mean + margin, **band)
            if name in ("win", "loss"):
                axes.set_ylim(0, 1)
                axes.yaxis.set_major_formatter(PercentFormatter(1))
            else:
                axes.set_ylim(0, 1 + 1.2 * rows[name].max())
            axes.set(title=title, xlabel="turn")
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.grid(axis="y")
        add_legend(figure)
        yield Chart(
            f"The paper's Figures 2 to 4: {source} games, {protocol}",
            f"{_SOURCES[source]} {_PROTOCOLS[protocol]} "
            + (
                "The paper draws each game alone. These lines are means, shaded by their intervals."
                if rows["win_margin"].notna().any()
                else "Each point is one game, so it has no interval."
            ),
            figure,
        )


def places(night: Night) -> Iterator[Chart]:
    """Mean places in whole games."""
    rows = night.rows("battlegrounds_pooled_results")
    if rows.empty:
        return
    labels, fields = rows["label"].unique(), rows.groupby("field")
    figure, grid = panels(len(fields), 0.9 + 0.3 * len(labels))
    for axes, (field, own) in zip(grid, fields, strict=True):
        draw_intervals(axes, own, "mean_place", labels)
        axes.axvline(4.5, color=MUTED, linewidth=1, linestyle=":")
        axes.set(title=f"Against seven {field} bots", xlim=(8.2, 0.8), xlabel="mean place")
        axes.set_xticks(range(1, 9))
    yield Chart(
        "Whole games",
        "Mean places with their intervals. Better is to the right. The dotted line is par, 4.5.",
        figure,
    )

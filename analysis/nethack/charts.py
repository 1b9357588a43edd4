"""Charts of the arena's results, the paper's two figures among them."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from arenalab.analysis.charts.drawing import (
    Chart,
    add_legend,
    draw_intervals,
    is_narrow,
    label_first_column,
    panels,
)
from arenalab.analysis.charts.night import Night
from arenalab.analysis.charts.palette import INK, MUTED
from arenalab.analysis.charts.totals import WINS

_FIGURE_2_POLICIES = "policy IN ('baseline', 'expert', 'dqn_paper', 'dqn') AND variant = 'default'"
_MOST_MONSTERS = 39
_SCRIPTS = {"baseline": "the baseline", "expert": "the scripted expert"}
_LEARNERS = {
    "dqn": "A dqn policy learns by playing.",
    "offline": "An offline policy learns from logs alone.",
}
_REST = "further actions"
_GREYS = {_REST: "#9aa5b1", "other": "#dde1e5"}
# Strong colours first, and without the palette's two greys.
_ACTION_COLOURS = [
    colormaps["tab20"](n) for n in (*range(0, 20, 2), *range(1, 20, 2)) if n not in (14, 15)
]


def win_rates(night: Night) -> Iterator[Chart]:
    """Every policy's win rate over all monsters."""
    rows = night.rows(WINS)
    if rows.empty:
        return
    labels, scenarios = rows["label"].unique(), rows.groupby("scenario", sort=False)
    figure, places = panels(len(scenarios), 0.9 + 0.3 * len(labels))
    for axes, (scenario, own) in zip(places, scenarios, strict=True):
        draw_intervals(axes, own, "win_rate", labels)
        for row in own[own["policy"].isin(list(_SCRIPTS))].itertuples():
            axes.axvline(row.win_rate, color=row.colour, linewidth=1, linestyle=":")
        axes.set(title=scenario, xlim=(0, 1), xlabel="fights won")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    policies = set(rows["policy"])
    learners = [
        words for start, words in _LEARNERS.items() if any(p.startswith(start) for p in policies)
    ]
    marked = " and ".join(words for policy, words in _SCRIPTS.items() if policy in policies)
    sentences = ["Win rates on the same evaluation fights, with their intervals.", *learners]
    yield Chart(
        "Online against offline" if len(learners) == 2 else "Win rates over all monsters",
        " ".join(sentences) + (f" A dotted line marks {marked}." if marked else ""),
        figure,
    )


def figure_2(night: Night) -> Iterator[Chart]:
    """Win rates by monster."""
    rows = night.rows("nethack_pooled_results", f"monster <> 'all' AND {_FIGURE_2_POLICIES}")
    rows = rows[~rows["scenario"].isin(night.rows("nethack_dungeon_results")["scenario"])]
    strips = []
    across, height = (4, 1.7) if is_narrow() else (13, 2.3)
    for scenario, own in rows.groupby("scenario", sort=False):
        monsters = _alphabetical(own["monster"])
        shown = monsters[:_MOST_MONSTERS]
        title = scenario if shown == monsters else f"{scenario}: {len(shown)} of {len(monsters)}"
        for number, share in enumerate(np.array_split(shown, ceil(len(shown) / across))):
            strips.append(("" if number else title, own, share.tolist()))
    if not strips:
        return
    figure, places = panels(len(strips), height, across=1)
    for axes, (title, own, monsters) in zip(places, strips, strict=True):
        _draw_bars(axes, own, monsters)
        axes.set(title=title, ylim=(0, 1), ylabel="fights won")
    add_legend(figure, {row.label: Patch(color=row.colour) for row in rows.itertuples()})
    yield Chart(
        "The paper's Figure 2: success by monster",
        "The paper gives no values, so all these bars are ours, each with its interval. "
        + (
            "dqn_paper follows the paper's recipe, and is black as in its figure."
            if "dqn_paper" in set(rows["policy"])
            else "The paper's own DQN, dqn_paper, is not among them."
        ),
        figure,
    )


def figure_3(night: Night) -> Iterator[Chart]:
    """The actions of the DQNs in the paper's scenarios. Failing those, whatever the run has."""
    rows = night.rows("nethack_figure_3", _FIGURE_2_POLICIES)
    rows = rows[rows["run_seed"] == rows["run_seed"].min()]
    for column, wanted in ("policy", ["dqn_paper", "dqn"]), ("scenario", ["weapons", "items"]):
        rows = rows[rows[column].isin(wanted)] if rows[column].isin(wanted).any() else rows
    for scenario, own in rows.groupby("scenario", sort=False):
        monsters = ["all", *_alphabetical(own[own["monster"] != "all"]["monster"])[:_MOST_MONSTERS]]
        colours = _action_colours(own, rows)
        named = own["action_name"].isin(colours)
        own = own.assign(action_name=own["action_name"].where(named, _REST))
        policies = own.groupby("label", sort=False)
        figure, places = panels(len(policies), 0.7 + 0.23 * len(monsters))
        for axes, (label, bars) in zip(places, policies, strict=True):
            _draw_stacks(axes, bars, monsters, colours)
            axes.set_title(str(label))
        drawn = set(own["action_name"])
        add_legend(figure, {name: Patch(color=c) for name, c in colours.items() if name in drawn})
        sentences = {
            "The paper's own DQN is not drawn here.": "dqn_paper" not in set(own["policy"]),
            "An action counts once a fight.": True,
            "Those under 3% both in total and against the monster are in other.": "other" in drawn,
            "Further actions pass 3% too, but outnumber the colours.": _REST in drawn,
            f"Beside each bar are its wins, in run seed {own['run_seed'].iloc[0]}.": True,
        }
        caption = " ".join(sentence for sentence, applies in sentences.items() if applies)
        yield Chart(f"The paper's Figure 3: actions in won fights, {scenario}", caption, figure)


def _alphabetical(monsters: pd.Series) -> list[str]:
    return sorted(set(monsters), key=str.casefold)


def _draw_bars(axes: Axes, rows: pd.DataFrame, monsters: list[str]) -> None:
    policies = rows.groupby("colour", sort=False)
    width = 0.78 / len(policies)
    for number, (colour, own) in enumerate(policies):
        own = own.set_index("monster").reindex(monsters)
        middles = np.arange(len(monsters)) + (number + 0.5) * width - 0.39
        axes.bar(middles, own["win_rate"], width * 0.92, color=colour)
        for shade, thickness in ("white", 2), (INK, 0.8):  # to show on a dark bar too
            axes.vlines(middles, own["ci_low"], own["ci_high"], colors=shade, linewidth=thickness)
    axes.set_xticks(range(len(monsters)), [name.replace(" ", "\n", 1) for name in monsters])
    axes.tick_params(axis="x", length=0, labelsize=7.5 if is_narrow() else 8.5)
    axes.set_xlim(-0.55, len(monsters) - 0.45)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")


def _draw_stacks(
    axes: Axes, rows: pd.DataFrame, monsters: list[str], colours: dict[str, Any]
) -> None:
    shares = rows.groupby(["monster", "action_name"])["share"].sum().to_dict()
    wins = rows.groupby("monster")["wins"].max()
    boxes, shades = [], []
    for height, monster in enumerate(monsters):
        left, top, bottom = 0.0, height - 0.4, height + 0.4
        for action, shade in colours.items():
            if (monster, action) in shares:
                right = left + shares[monster, action]
                boxes.append([(left, top), (right, top), (right, bottom), (left, bottom)])
                shades.append(shade)
                left = right
        axes.text(1.01, height, f"{wins.get(monster, 0):,}", va="center", color=MUTED, size=8)
    axes.add_collection(PolyCollection(boxes, facecolors=shades, edgecolors="white", lw=0.5))
    axes.set_yticks(range(len(monsters)), monsters)
    axes.set(xlim=(0, 1), ylim=(len(monsters) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    label_first_column(axes)


def _action_colours(own: pd.DataFrame, everywhere: pd.DataFrame) -> dict[str, Any]:
    """For a scenario's commonest actions. The very commonest keep their colours across charts."""

    def commonest(rows: pd.DataFrame) -> list[str]:
        weights = (rows["share"] * rows["wins"]).groupby(rows["action_name"]).sum()
        weights = weights.drop("other", errors="ignore")
        return list(weights.sort_values(ascending=False, kind="stable").index)

    actions = dict.fromkeys([*commonest(everywhere)[:6], *commonest(own)])
    return dict(zip(actions, _ACTION_COLOURS, strict=False)) | _GREYS

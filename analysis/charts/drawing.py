"""The look that all charts share, and their encoding as images."""

import base64
import io
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from typing import Any, Literal

import matplotlib as mpl
import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import RcKeyType

from arenalab.analysis.charts.palette import INK, MUTED

_WIDE, _NARROW = 10.5, 3.8
"""Inches. All charts on a screen are as wide, so that their text is the same size."""
_LEGEND_LETTERS_PER_INCH = 13.4
_DASHES = ("--", ":", "-.")

_STYLE: dict[RcKeyType, Any] = {
    "text.parse_math": False,  # a `$` in a user's name is a dollar sign
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9.5,
    "text.color": INK,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": MUTED,
    "axes.edgecolor": "#c3cad2",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlepad": 8,
    "figure.constrained_layout.wspace": 0.05,
    "figure.constrained_layout.hspace": 0.05,
    "grid.color": "#e8ebee",
    "xtick.color": "#c3cad2",
    "ytick.color": "#c3cad2",
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "lines.linewidth": 1.7,
    "lines.markersize": 4.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "arenalab",
}


@dataclass(frozen=True)
class Chart:
    """A figure with its words."""

    title: str
    caption: str
    figure: Figure

    def address(self, form: Literal["svg", "png"]) -> str:
        """The image as a `data:` address. Call it within `styled`."""
        image = io.BytesIO()
        self.figure.savefig(image, format=form, dpi=90, metadata={"Date": None})
        kind = "svg+xml" if form == "svg" else form
        return f"data:image/{kind};base64,{base64.b64encode(image.getvalue()).decode()}"


@contextmanager
def styled(*, narrow: bool = False) -> Iterator[None]:
    """Draw and encode charts within this, whatever the user's own matplotlib settings are."""
    with matplotlib.style.context("default"), mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has its own fonts
        mpl.rcParams["figure.figsize"] = (_NARROW if narrow else _WIDE, 1)
        yield


def is_narrow() -> bool:
    """Whether charts are being drawn for a phone."""
    return bool(mpl.rcParams["figure.figsize"][0] == _NARROW)


def panels(count: int, height: float, across: int = 3) -> tuple[Figure, list[Axes]]:
    """A figure of so many panels, in rows of this height in inches. A phone has one a row."""
    across, width = (1, _NARROW) if is_narrow() else (min(across, count), _WIDE)
    down = ceil(count / across)
    figure = Figure(figsize=(width, height * down), layout="constrained")
    return figure, [figure.add_subplot(down, across, place + 1) for place in range(count)]


def lines_of(rows: pd.DataFrame, among: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, Any]]:
    """Each label's rows, with keywords for `plot` that are the same for all panels of `among`."""
    for label, own in rows.groupby("label", sort=False):
        policy, variant = own.iloc[0][["policy", "variant"]]
        others = sorted(set(among[among["policy"] == policy]["variant"]) - {"default"})
        dashes = "-" if variant == "default" else _DASHES[others.index(variant) % len(_DASHES)]
        yield own, {"label": label, "color": own["colour"].iloc[0], "linestyle": dashes}


def add_legend(figure: Figure, keys: Mapping[str, Any] | None = None) -> None:
    """One legend under the panels, by default of their lines. The figure grows to make room."""
    keys = keys or {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    letters = int(_LEGEND_LETTERS_PER_INCH * figure.get_figwidth())
    across = max(1, min(6, letters // (max(map(len, keys)) + 6)))
    figure.set_figheight(figure.get_figheight() + 0.1 + 0.22 * ceil(len(keys) / across))
    # Older matplotlibs drop a label that starts with an underscore, as a user's name may.
    labels = [f" {label}" if label.startswith("_") else label for label in keys]
    figure.legend(list(keys.values()), labels, loc="outside lower center", ncols=across)


def draw_intervals(axes: Axes, rows: pd.DataFrame, column: str, labels: Iterable[str]) -> None:
    """A dot for each row, on its line from `ci_low` to `ci_high`, beside its label."""
    places = {label: place for place, label in enumerate(labels)}
    heights, colours = rows["label"].map(places), list(rows["colour"])
    axes.hlines(heights, rows["ci_low"], rows["ci_high"], colors=colours, linewidth=2)
    axes.scatter(rows[column], heights, c=colours, s=36, zorder=3, clip_on=False)
    if is_narrow():  # a variant's name goes under its policy's, to leave room for the dots
        axes.tick_params(axis="y", labelsize=8.5)
    names = [label.replace(" · ", "\n") if is_narrow() else label for label in places]
    axes.set_yticks(range(len(places)), names)
    axes.set_ylim(len(places) - 0.4, -0.6)
    label_first_column(axes)
    axes.grid(axis="x")


def label_first_column(axes: Axes) -> None:
    """Panels side by side share the names of their rows."""
    place = axes.get_subplotspec()
    axes.tick_params(axis="y", length=0, labelleft=place is None or place.is_first_col())

"""The colour of each policy, which no other policy of its game has."""

from collections.abc import Iterable
from colorsys import hls_to_rgb
from itertools import chain, count

INK, MUTED = "#1f2933", "#616e7c"

COLOURS = {
    "random": "#b8c0c9",
    "greedy": "#8c7b6b",
    "baseline": "#6b7785",
    "expert": "#e69f00",
    "human": "#c2410c",
    "dqn_paper": INK,
    "mcts_paper": INK,
    "dqn": "#0072b2",
    "climber": "#d62728",
    "mcts": "#7b4fb5",
    "mcts · trained": "#d81b60",
    "mcts · packaged": "#3d1a78",
    "mcts_battle": "#b39ddb",
    "offline_bc": "#cc79a7",
    "offline_dqn": "#56b4e9",
    "offline_cql": "#009e73",
}
"""By policy, or by label where a variant is a player of its own."""

_SPARE = ("#a0a11f", "#8c3b1b", "#17c3cf", "#5254f3", "#ff5fd2", "#14532d")
_GOLDEN_TURN = 0.381966


def palette(names: Iterable[str]) -> dict[str, str]:
    """The fixed colours, and a spare one for each other name, in the order given."""
    hues = (hls_to_rgb(n * _GOLDEN_TURN % 1, 0.3 + 0.13 * (n % 3), 0.7) for n in count(1))
    further = ("#" + bytes(round(255 * part) for part in rgb).hex() for rgb in hues)
    others = dict.fromkeys(name for name in names if name not in COLOURS)
    return COLOURS | dict(zip(others, chain(_SPARE, further), strict=False))

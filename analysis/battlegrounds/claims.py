"""The results of "Hearthstone Battleground: An AI Assistant with Monte Carlo Tree Search".

Zolboot, Johnson, Shen and Redei (2022) set their assistant beside three games of a rank 1 player.
Those games are not public, so the rival here is the human of the imported games, or else the
scripted expert.
"""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from arenalab.analysis.claims.estimates import Estimate
from arenalab.analysis.claims.paper import Finding, NoEvidenceError, Paper
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Connection
from arenalab.warehouse.tables.queries import fetch, read_sql

BATTLEGROUNDS = Paper[pd.DataFrame]("battlegrounds")


def compared_games(connection: Connection, partition: Partition) -> pd.DataFrame:
    """The evidence: the run's recorded games if it has any, and else its scripted ones."""
    games = fetch(connection, read_sql("claims/battlegrounds_games"), dict(partition)).to_pandas()
    recorded = games[games["source"] == "recorded"]
    return games if recorded.empty else recorded


@dataclass(frozen=True)
class _Measure:
    column: str
    claim: str
    reported: str
    sign: int
    """1 if the paper finds it higher for the assistant, and -1 if lower."""

    @property
    def is_rate(self) -> bool:
        return self.column in ("win", "loss")


_WINS = _Measure("win", "wins more battles", "56% against 46.91%: +9.1 points", 1)
_LOSSES = _Measure("loss", "loses fewer battles", "9.56% against 26.26%: -16.7 points", -1)
_DEALT = _Measure("damage_dealt", "deals more damage", "Higher, such as 6 against 4 in a turn", 1)
_TAKEN = _Measure("damage_taken", "takes less damage", "Safer play that preserves health", -1)

_PROTOCOLS = {
    "carried": "carrying its own board",
    "same_position": "from the player's own position",
}
_SEARCHES = {"mcts_paper": "The paper's search", "mcts": "Our search"}


def _compare(
    measure: _Measure, policy: str, protocol: str, bound: float, games: pd.DataFrame
) -> Finding:
    games = games[(games["policy"] == policy) & (games["protocol"] == protocol)]
    if games.empty:
        raise NoEvidenceError(
            f"The run has no game of {policy} under {protocol} beside a human or the scripted "
            "expert."
        )
    ours, theirs = games[measure.column], games[f"rival_{measure.column}"]
    gain = Estimate.mean((ours - theirs).tolist())
    form = ".1%" if measure.is_rate else ".2f"
    counted = f"{len(games)} {games['source'].iloc[0]} game{'s' * (len(games) > 1)}"
    rival = (
        f"the human in {counted}"
        if games["source"].iloc[0] == "recorded"
        else f"the scripted expert in {counted}, as no usable game is imported"
    )
    return gain.above(bound) if measure.sign > 0 else gain.below(bound), (
        f"{ours.mean():{form}} against {theirs.mean():{form}}: "
        f"{gain.points() if measure.is_rate else gain.text('+.2f')}. Beside {rival}. "
        f"Tier reached: {games['tier'].mean():.1f} against {games['rival_tier'].mean():.1f}"
    )


def _declare(measure: _Measure, policy: str, protocol: str, bound: float = 0) -> None:
    size = f", by {abs(bound) * 100:.0f} points or more" if bound else ""
    BATTLEGROUNDS.claim(
        f"{_SEARCHES[policy]}, {_PROTOCOLS[protocol]}, {measure.claim} than the player{size}.",
        reported=measure.reported,
        method=f"{policy}'s mean {measure.column} less the player's, under {protocol}, "
        f"paired by turn over turns 1 to 6, is {'above' if measure.sign > 0 else 'below'} "
        f"{bound:g}. The interval is by game.",
        is_ours=(policy, protocol) != ("mcts_paper", "carried"),
    )(partial(_compare, measure, policy, protocol, bound))


# `mcts_paper` under `carried` is the paper's own experiment, as we read it.
_declare(_WINS, "mcts_paper", "carried")
_declare(_WINS, "mcts_paper", "carried", 0.09)
_declare(_LOSSES, "mcts_paper", "carried")
_declare(_LOSSES, "mcts_paper", "carried", -0.167)
_declare(_DEALT, "mcts_paper", "carried")
_declare(_TAKEN, "mcts_paper", "carried")
_declare(_WINS, "mcts_paper", "same_position")
_declare(_LOSSES, "mcts_paper", "same_position")
_declare(_WINS, "mcts", "carried")
_declare(_LOSSES, "mcts", "carried")
_declare(_WINS, "mcts", "same_position")
_declare(_LOSSES, "mcts", "same_position")

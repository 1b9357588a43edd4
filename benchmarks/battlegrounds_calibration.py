"""Expected places beside those reached, in lobbies of eight equal players.

python -m benchmarks.battlegrounds_calibration [--lobbies N] [--player expert|mcts]
"""

import argparse
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.advice.futures import END_TURN, places_after
from arenalab.sims.battlegrounds.engine.lobby import Lobby, Seat
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.players.bots import Player, expert_action
from arenalab.sims.battlegrounds.players.search import ValueSearch
from arenalab.sims.battlegrounds.players.search.planning import SearchPlayer
from arenalab.sims.intervals import Z_95
from arenalab.sims.seeds import episode_seeds

_ROW = np.dtype([(name, float) for name in ("lobby", "turn", "stated", "alone", "reached")])
_FUTURES = 2


def play(seed: int, searching: bool) -> Iterator[tuple[int, int, float, float, int]]:
    """A row for each turn of each seat, as it is about to end."""
    lobby, expected = Lobby(seed), list[tuple[Seat, int, float, float]]()
    while not lobby.over:
        for seat in lobby.seats:
            search = SearchPlayer(ValueSearch(battles=1), seed=seed + lobby.turn)
            player: Player = search if searching else expert_action
            while not seat.ready:
                if (move := player(seat)) == END_TURN:
                    alone = Position.of(seat).seat(lobby.patch, lobby.turn, lobby.tribes)
                    luck = seed + len(expected)
                    places = [places_after(s, [[move]], luck, _FUTURES) for s in (seat, alone)]
                    expected.append((seat, lobby.turn, places[0].mean(), places[1].mean()))
                seat.apply(move)
        lobby.finish_round()
    return ((seed, turn, stated, alone, seat.place) for seat, turn, stated, alone in expected)


def cells(rows: NDArray[np.void], column: str) -> str:
    """The turns of one lobby share their outcome, so the interval is over lobbies."""
    if not len(rows):
        return "0 | |"
    _, lobbies = np.unique(rows["lobby"], return_inverse=True)
    misses = rows["reached"] - rows[column]
    sums = np.bincount(lobbies, misses - misses.mean())
    half = Z_95 * np.sqrt((sums**2).sum()) / len(rows)
    return f"{len(rows):,} | {rows[column].mean():.2f} | {rows['reached'].mean():.2f} ± {half:.2f}"


def main() -> None:
    """Prints the table of docs/advice.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lobbies", type=int, default=100)
    parser.add_argument("--player", choices=["expert", "mcts"], default="expert")
    given = parser.parse_args()
    seeds = episode_seeds("evaluation", 0, "")[: given.lobbies]
    rows = np.array([row for seed in seeds for row in play(seed, given.player == "mcts")], _ROW)
    figures = "count | Expected | Reached"
    print(f"| Turns | Others stated: {figures} | Not stated: {figures} |")
    print("|---" * 7 + "|")
    columns = ("stated", "alone")
    for low in range(1, 8):
        bands = (cells(rows[np.minimum(rows[c], 7).astype(int) == low], c) for c in columns)
        print(f"| Expecting {low} to {low + 1} | {' | '.join(bands)} |")
    for name, chosen in (("Turn 9", rows[rows["turn"] == 9]), ("All", rows)):
        print(f"| {name} | {' | '.join(cells(chosen, c) for c in columns)} |")


if __name__ == "__main__":
    main()

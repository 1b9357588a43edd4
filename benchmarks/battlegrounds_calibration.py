"""The places that advice states, beside those then reached, in each fifth of the range.

    python -m benchmarks.battlegrounds_calibration [--lobbies N] [--field peers|league]

The packaged network plays without search. Among `peers` it has all eight seats. In the `league` it
has six, beside the anchor and a scripted expert.
"""

import argparse
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.advice.futures import Adviser
from arenalab.sims.battlegrounds.engine.lines import END_TURN
from arenalab.sims.battlegrounds.engine.lobby import Lobby, Seat
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.engine.rivals import among
from arenalab.sims.battlegrounds.engine.value.network import ANCHOR_WEIGHTS, loaded_network
from arenalab.sims.battlegrounds.players.bots import Player, expert_action, play_turn
from arenalab.sims.battlegrounds.players.search import ValueSearch
from arenalab.sims.battlegrounds.players.search.planning import SearchPlayer
from arenalab.sims.intervals import Z_95
from arenalab.sims.seeds import episode_seeds

_ROW = np.dtype([(name, float) for name in ("lobby", "turn", "stated", "alone", "reached")])
_FUTURES, _BATTLES_A_FUTURE = 4, 32
_FIFTHS = np.linspace(1, 8, 6)
_SEARCH = ValueSearch(battles=1)


def stated_places(seat: Seat, seed: int) -> list[float]:
    """Of ending the turn, in a typed position with the others' health and tiers, and without."""
    lobby = seat.lobby
    alone = Position.of(seat).seat(lobby.patch, lobby.turn, lobby.tribes)
    others = [other for other in lobby.seats if other.index != seat.index and not other.place]
    stated = among(alone, [max(o.health, 1) for o in others], [o.tier for o in others])
    advisers = (Adviser(typed, seed) for typed in (stated, alone))
    return [a.measure((END_TURN,), _FUTURES, _BATTLES_A_FUTURE).rollouts.place for a in advisers]


def play(seed: int, in_league: bool) -> Iterator[tuple[int, int, float, float, int]]:
    """A row for each turn of each of the packaged network's seats, as it is about to end."""
    lobby, expected = Lobby(seed), list[tuple[Seat, int, list[float]]]()
    anchor = SearchPlayer(_SEARCH, seed=seed, network=loaded_network(ANCHOR_WEIGHTS.read_bytes()))
    guests: dict[int, Player] = (
        {seed % 8: anchor, (seed + 4) % 8: expert_action} if in_league else {}
    )
    player = SearchPlayer(_SEARCH, seed=seed)
    while not lobby.over:
        for seat in lobby.seats:
            if seat.index in guests:
                play_turn(guests[seat.index], seat)
            while not seat.ready:
                if (move := END_TURN if seat.must_end_turn else player(seat)) == END_TURN:
                    expected.append((seat, lobby.turn, stated_places(seat, seed + len(expected))))
                seat.apply(move)
        lobby.finish_round()
    return ((seed, turn, places[0], places[1], seat.place) for seat, turn, places in expected)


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
    """Prints the table of docs/results.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lobbies", type=int, default=100)
    parser.add_argument("--field", choices=["peers", "league"], default="league")
    given = parser.parse_args()
    seeds = episode_seeds("evaluation", 0, "")[: given.lobbies]
    rows = np.array([row for seed in seeds for row in play(seed, given.field == "league")], _ROW)
    figures = "count | Expected | Reached"
    print(f"| Turns | Others stated: {figures} | Not stated: {figures} |")
    print("|---" * 7 + "|")
    columns = ("stated", "alone")
    for fifth in range(5):
        bands = (cells(rows[np.digitize(rows[c], _FIFTHS[1:-1]) == fifth], c) for c in columns)
        print(f"| Stating {_FIFTHS[fifth]:.1f} to {_FIFTHS[fifth + 1]:.1f} | {' | '.join(bands)} |")
    for name, chosen in (("Turn 9", rows[rows["turn"] == 9]), ("All", rows)):
        print(f"| {name} | {' | '.join(cells(chosen, c) for c in columns)} |")


if __name__ == "__main__":
    main()

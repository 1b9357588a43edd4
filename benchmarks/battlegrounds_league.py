"""One seat's place among seven of a release's `mcts`, which is the ladder's fixed rung.

    git worktree add ../release 2b498fb
    python -m benchmarks.battlegrounds_league --release ../release [--lobbies 400] [--advise]

The release's own code and network play its seats, in a process of their own. Without `--release`
the seven are scripted experts. With `--advise` the seat does exactly what `arenalab advise` says.
"""

import argparse
import os
import pickle
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import fmean

from arenalab.experiments.value.networks import network_file
from arenalab.sims.battlegrounds.engine.lobby import Bot, Lobby, Seat
from arenalab.sims.battlegrounds.players.bots import play_turn
from arenalab.sims.battlegrounds.players.search.planning import SearchPlayer, plan_turn
from arenalab.sims.battlegrounds.players.search.settings import LoadedSearch, ValueSearch
from arenalab.warehouse.store import Warehouse
from benchmarks.advised_player import follow_advice
from benchmarks.battlegrounds_lobbies import SEEDS, with_margin

_RELEASES_SEATS = """
import pickle, sys, time
from arenalab.sims.battlegrounds.engine.lobby import Lobby
from arenalab.sims.battlegrounds.players.bots import play_turn
from arenalab.sims.battlegrounds.players.search.planning import SearchPlayer, plan_turn
from arenalab.sims.battlegrounds.players.search.settings import ValueSearch

search = ValueSearch(battles=int(sys.argv[1]))
plan_turn(search, Lobby(0).seats[0])
while sys.stdin.buffer.peek(1):
    lobby, seats, seed = pickle.load(sys.stdin.buffer)
    started = time.process_time()
    for seat in seats:
        play_turn(SearchPlayer(search, seed=seed + seat), lobby.seats[seat])
    pickle.dump((lobby, time.process_time() - started), sys.stdout.buffer)
    sys.stdout.flush()
"""


class Release:
    """The checkout must lay a lobby out as this one does, or it refuses the first."""

    def __init__(self, checkout: Path, battles: int) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _RELEASES_SEATS, str(battles)],
            cwd=checkout,
            env=os.environ | {"PYTHONPATH": str(checkout.resolve())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def play(self, lobby: Lobby, seats: list[int], seed: int) -> tuple[Lobby, float]:
        """The lobby once those seats have played their turns, and the CPU-seconds that took."""
        assert self._process.stdin
        assert self._process.stdout
        pickle.dump((lobby, seats, seed), self._process.stdin)
        self._process.stdin.flush()
        played: tuple[Lobby, float] = pickle.load(self._process.stdout)
        return played


def play(seed: int, search: ValueSearch | None, release: Release | None, used: Counter[str]) -> int:
    """The place of a seat that searches, or else follows advice. `used` gains the costs."""
    lobby, own = Lobby(seed), seed % 8
    while not lobby.seats[own].place:
        luck = (seed + 8 * lobby.turn) % 2**63
        waiting = [seat.index for seat in lobby.seats if not seat.ready]
        for seats in ([i for i in waiting if i < own], [own], [i for i in waiting if i > own]):
            if seats == [own]:
                started = time.process_time()
                _play_own_turn(lobby.seats[own], search, luck)
                used.update(ours=round(1e6 * (time.process_time() - started)), our_turns=1)
            elif release:
                lobby, seconds = release.play(lobby, seats, luck)
                used.update(theirs=round(1e6 * seconds), their_turns=len(seats))
            else:
                for index in seats:
                    lobby.seats[index].play_turn_as(Bot.EXPERT)
        lobby.finish_round()
    return lobby.seats[own].place


def _play_own_turn(seat: Seat, search: ValueSearch | None, seed: int) -> None:
    if search:
        play_turn(SearchPlayer(search, seed=seed), seat)
    else:
        follow_advice(seat, seed)


def main() -> None:
    """Prints the result so far after every 20 lobbies."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--release", type=Path, metavar="FOLDER", help="a checkout")
    parser.add_argument("--release-battles", type=int, default=4000, help="its default is 4000")
    parser.add_argument("--battles", type=int, default=ValueSearch().battles)
    parser.add_argument("--advise", action="store_true")
    parser.add_argument("--lobbies", type=int, default=40)
    parser.add_argument("--model-id", help="a value network of the home, in place of the packaged")
    given = parser.parse_args()
    search = LoadedSearch(battles=given.battles, file=network_file(Warehouse(), given.model_id))
    plan_turn(search, Lobby(0).seats[0])  # loads what every search shares
    release = Release(given.release, given.release_battles) if given.release else None
    places, used = list[int](), Counter[str]()
    for seed in SEEDS[: max(2, given.lobbies)]:
        places.append(play(seed, None if given.advise else search, release, used))
        if len(places) % 20 and len(places) < given.lobbies:
            continue
        theirs = f", theirs {used['theirs'] / used['their_turns'] / 1e3:.1f}" if release else ""
        print(
            f"{len(places)} lobbies: place {with_margin(places)}, "
            f"first in {fmean(place == 1 for place in places):.0%}, "
            f"{used['ours'] / len(places) / 1e6:.2f} CPU-s a lobby. "
            f"CPU-ms a turn: ours {used['ours'] / used['our_turns'] / 1e3:.1f}{theirs}",
            flush=True,
        )


if __name__ == "__main__":
    main()

"""Battles a CPU-second on one core: ours beside Firestone's simulator, 1.1.58.

    python -m benchmarks.battlegrounds_battles --firestone FOLDER [--fights FILE]

FOLDER holds the peer's card database as `cards.json`, and under `node_modules` the packages
@firestone-hs/simulate-bgs-battle 1.1.58 and @firestone-hs/reference-data 0.1.85. It may also be
given as $FIRESTONE. Without it, only our side is timed. The two take turns, after the peer's
compiler has warmed up, and each figure is the median of the rounds.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from arenalab.sims.battlegrounds.advice.odds.odds import make_matchup
from arenalab.sims.battlegrounds.engine.battle import Matchup
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.battlegrounds.formats.fights.fight import read_fights
from arenalab.sims.battlegrounds.formats.fights.minions import KEYWORDS

_HERE = Path(__file__).parent
_ROUNDS = 5
_SECONDS_A_ROUND = 0.4
_WARM_UP_SECONDS = 4.0
_PEER_KEYWORDS = {"divine_shield": "divineShield", "mega_windfury": "megaWindfury"}
_IDLE_HERO = "Patchwerk"  # the peer needs a hero, and this one does nothing in combat


class Timing(NamedTuple):
    battles: int
    wins: int
    seconds: float


Timer = Callable[[Matchup, float], Timing]


def ours(matchup: Matchup, seconds: float) -> Timing:
    """Through the call that `arenalab odds` makes, 10,000 battles at a time."""
    battles = wins = 0
    start = time.process_time()
    while (spent := time.process_time() - start) < seconds:
        tally = matchup.simulate(10_000, seed=battles)
        battles, wins = battles + tally.battles, wins + tally.wins
    return Timing(battles, wins, spent)


@contextmanager
def firestone(folder: Path) -> Iterator[Timer]:
    """One Node process serves every round, so it stays warm."""
    command = ["node", str(_HERE / "firestone_battles.js"), str(folder)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:

        def timer(matchup: Matchup, seconds: float) -> Timing:
            request = {
                "player": _peer_side(matchup.player, friendly=True),
                "opponent": _peer_side(matchup.opponents[0], friendly=False),
                "seconds": seconds,
            }
            print(json.dumps(request), file=node.stdin, flush=True)
            if not (answer := node.stdout and node.stdout.readline()):
                raise SystemExit(f"Firestone did not run from {folder}. See --help.")
            return Timing(**json.loads(answer))

        yield timer


def _peer_side(seat: Warband, friendly: bool) -> dict[str, Any]:
    patch, board = seat.patch, []
    for position, minion in enumerate(seat.board):
        card = patch.cards[patch.find(minion.name)]
        board.append(
            {
                "entityId": position + (1 if friendly else 8),
                "cardId": card.golden.id if minion.golden else card.id,
                "attack": minion.attack,
                "health": minion.health,
                "friendly": friendly,
            }
            | {_PEER_KEYWORDS.get(word, word): minion.has(bit) for word, bit in KEYWORDS.items()}
        )
    hero = patch.cards[patch.find(_IDLE_HERO, "hero")]
    return {
        "board": board,
        "hero": {"cardId": hero.id, "heroPowerId": hero.power, "tavernTier": seat.tier},
    }


def compare(fights: Path, timers: dict[str, Timer]) -> None:
    """The win rates differ where the peer's rules do, as with Security Rover and Deflect-o-Bot."""
    ratios = []
    for number, fight in enumerate(read_fights(fights), 1):
        matchup = make_matchup(fight)
        for timer in timers.values():
            timer(matchup, _SECONDS_A_ROUND if timer is ours else _WARM_UP_SECONDS)
        rounds = [
            [timer(matchup, _SECONDS_A_ROUND) for timer in timers.values()] for _ in range(_ROUNDS)
        ]
        line, speeds = f"{fight.id or number:<5}", []
        for name, timings in zip(timers, zip(*rounds, strict=True), strict=True):
            speeds.append(statistics.median(t.battles / t.seconds for t in timings))
            win = sum(t.wins for t in timings) / sum(t.battles for t in timings)
            line += f"  {name} {speeds[-1]:>9,.0f} a second (wins {win:5.1%})"
        if len(speeds) > 1:
            ratios.append(speeds[0] / speeds[1])
            line += f"  {ratios[-1]:.0f} times"
        print(line, flush=True)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"Geometric mean {mean:.0f} times, least {min(ratios):.0f}.")


def main() -> None:
    """Print a line for each fight."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--firestone", type=Path, default=os.environ.get("FIRESTONE"), metavar="FOLDER"
    )
    parser.add_argument(
        "--fights", type=Path, default=_HERE / "battlegrounds_fights.yaml", metavar="FILE"
    )
    given = parser.parse_args()
    if given.firestone is None:
        compare(given.fights, {"ArenaLab": ours})
        print("Firestone was not timed, as its folder was not given.")
        return
    with firestone(given.firestone) as peer:
        compare(given.fights, {"ArenaLab": ours, "Firestone": peer})


if __name__ == "__main__":
    main()

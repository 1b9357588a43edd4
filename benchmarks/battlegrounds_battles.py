"""Battles a CPU-second on one core: ours beside Firestone's simulator, and the best order's time.

    python -m benchmarks.battlegrounds_battles --firestone FOLDER [--patch 37.0.0] [--fights FILE]

FOLDER holds the peer's card database as `cards.json`, and under `node_modules` the packages
@firestone-hs/simulate-bgs-battle and @firestone-hs/reference-data: 1.1.58 and 0.1.85 for patch
20.0.2, or 1.1.755 and 3.0.211 for patch 37.0.0. For 20.0.2 it may also be given as $FIRESTONE.
Without it, only our side is timed. The two take turns, after the peer's compiler has warmed up,
and each figure is the median of the rounds.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from arenalab.sims.battlegrounds.advice.odds.odds import fight_odds, make_matchup
from arenalab.sims.battlegrounds.formats.fights.fight import Fight, read_fights
from benchmarks.firestone import Timing, firestone

_HERE = Path(__file__).parent
_ROUNDS = 5
_SECONDS_A_ROUND = 0.4
_WARM_UP_SECONDS = 4.0
_FIGHTS = {"20.0.2": "battlegrounds_fights.yaml", "37.0.0": "battlegrounds_fights_37.yaml"}


Timer = Callable[[Fight, float], Timing]


def ours(fight: Fight, seconds: float) -> Timing:
    """Through the call that `arenalab odds` makes, 10,000 battles at a time."""
    matchup, battles, wins, ties = make_matchup(fight), 0, 0, 0
    start = time.process_time()
    while (spent := time.process_time() - start) < seconds:
        tally = matchup.simulate(10_000, seed=battles)
        battles, wins, ties = battles + tally.battles, wins + tally.wins, ties + tally.ties
    return Timing(battles, wins, ties, spent)


def compare(fights: list[Fight], timers: dict[str, Timer]) -> None:
    """The win rates differ where the peer's rules do, as with Security Rover and Deflect-o-Bot."""
    ratios = []
    for number, fight in enumerate(fights, 1):
        for timer in timers.values():
            timer(fight, _SECONDS_A_ROUND if timer is ours else _WARM_UP_SECONDS)
        rounds = [
            [timer(fight, _SECONDS_A_ROUND) for timer in timers.values()] for _ in range(_ROUNDS)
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


def time_best_order(fight: Fight) -> None:
    """All that `arenalab odds --best-order` does once it has read the fight."""
    start = time.process_time()
    fight_odds(fight, reorder=True)
    minions = len(fight.player.board)
    print(f"Best order of {minions} minions: {time.process_time() - start:.2f} CPU-seconds.")


def main() -> None:
    """Print a line for each fight."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--firestone", type=Path, metavar="FOLDER")
    parser.add_argument("--patch", choices=_FIGHTS, default="20.0.2")
    parser.add_argument("--fights", type=Path, metavar="FILE", help="in the place of the patch's")
    given = parser.parse_args()
    fights = read_fights(given.fights or _HERE / _FIGHTS[given.patch])
    version = fights[0].patch.version
    folder = given.firestone or (os.environ.get("FIRESTONE") if version == "20.0.2" else None)
    if folder is None:
        compare(fights, {"ArenaLab": ours})
        print("Firestone was not timed, as its folder was not given.")
    else:
        with firestone(Path(folder), version) as peer:
            compare(fights, {"ArenaLab": ours, "Firestone": peer})
    time_best_order(max(fights, key=lambda fight: len(fight.player.board)))


if __name__ == "__main__":
    main()

"""Times MiniHack and raw NLE, for `nethack_speed`. Run by the Python that has them installed.

Each line of input names a peer and the CPU-seconds to play for. The answer is a line with the steps
taken, the seconds spent, and the part of those that resets took.
"""

import random
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any, NamedTuple

_LEAN = ("glyphs", "blstats", "message")


class Player(NamedTuple):
    step: Callable[[], bool]
    """Takes a random action, and says whether the episode is over."""
    reset: Callable[[], object]


def minihack_player(**options: Any) -> Player:
    """MiniHack's room with monsters, without Gymnasium's wrappers.

    Its episodes last about 100 steps. A room like the arena's would slow it down, as its hero
    dies within a few blows and a reset is dear.
    """
    import gymnasium
    import minihack  # noqa: F401

    environment = gymnasium.make("MiniHack-Room-Monster-15x15-v0", **options).unwrapped
    environment.reset()
    return Player(lambda: any(environment.step(random.randrange(8))[2:4]), environment.reset)


def nle_player() -> Player:
    """NLE's lowest layer, without Gymnasium, recording or screen descriptions."""
    from nle import nethack

    game = nethack.Nethack(observation_keys=_LEAN, ttyrec=None)
    game.reset()
    keys = [*nethack.CompassDirection, nethack.MiscAction.MORE]
    return Player(lambda: game.step(random.choice(keys))[1], game.reset)


def measure(player: Player, seconds: float) -> tuple[int, float, float]:
    steps, resetting, start = 0, 0.0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        for _ in range(100):
            if player.step():
                before = time.process_time()
                player.reset()
                resetting += time.process_time() - before
        steps += 100
    return steps, spent, resetting


if __name__ == "__main__":
    random.seed(0)
    with redirect_stdout(sys.stderr):
        players = {
            "default": minihack_player(),
            "lean": minihack_player(observation_keys=_LEAN),
            "nle": nle_player(),
        }
    for line in sys.stdin:
        name, seconds = line.split()
        print(*measure(players[name], float(seconds)), flush=True)

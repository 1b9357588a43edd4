"""Times MiniHack or raw NLE, for `nethack_speed`. Run by the Python that has them installed."""

import random
import sys
import time
from collections.abc import Callable
from typing import Any

_LEAN = ("glyphs", "blstats", "message")


def minihack_player(**options: Any) -> Callable[[], None]:
    """One step in MiniHack's room with monsters, without Gymnasium's wrappers.

    Its episodes last about 100 steps. A room like the arena's would slow it down, as its hero
    dies within a few blows and a reset is dear.
    """
    import gymnasium
    import minihack  # noqa: F401

    environment = gymnasium.make("MiniHack-Room-Monster-15x15-v0", **options).unwrapped
    environment.reset()

    def step() -> None:
        _, _, terminated, truncated, _ = environment.step(random.randrange(8))
        if terminated or truncated:
            environment.reset()

    return step


def nle_player() -> Callable[[], None]:
    """One step of NLE's lowest layer, without Gymnasium, recording or screen descriptions."""
    from nle import nethack

    game = nethack.Nethack(observation_keys=_LEAN, ttyrec=None)
    game.reset()
    keys = [*nethack.CompassDirection, nethack.MiscAction.MORE]

    def step() -> None:
        if game.step(random.choice(keys))[1]:
            game.reset()

    return step


def steps_per_cpu_second(step: Callable[[], None], seconds: float) -> float:
    steps, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        for _ in range(100):
            step()
        steps += 100
    return steps / spent


if __name__ == "__main__":
    random.seed(0)
    players: dict[str, Callable[[], Callable[[], None]]] = {
        "default": minihack_player,
        "lean": lambda: minihack_player(observation_keys=_LEAN),
        "nle": nle_player,
    }
    print(steps_per_cpu_second(players[sys.argv[1]](), float(sys.argv[2])))

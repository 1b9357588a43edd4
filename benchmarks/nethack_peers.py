"""Times MiniHack or raw NLE, for `nethack_speed`. Run by the Python that has them installed."""

import random
import sys
import time
from collections.abc import Callable
from typing import Any

# The arena's room, with a hell hound in the far corner.
_ROOM = """
MAZE: "mylevel", ' '
FLAGS: premapped
GEOMETRY: center, center
MAP
{floor}
ENDMAP
REGION: (0,0,15,7), lit, "ordinary"
BRANCH: (0,0,0,0), (1,1,1,1)
MONSTER: "{monster}", (15,7), hostile, awake
"""


def minihack_player(monster: str) -> Callable[[], None]:
    """One step of MiniHack's skill environment, with its default observations."""
    import gymnasium
    import minihack  # noqa: F401
    from nle import nethack

    room = _ROOM.format(floor="\n".join(["." * 16] * 8), monster=monster)
    environment: Any = gymnasium.make(
        "MiniHack-Skill-Custom-v0",
        des_file=room,
        character="bar-hum-cha-mal",
        actions=tuple(nethack.CompassDirection),
        max_episode_steps=200,
    ).unwrapped
    environment.reset()

    def step() -> None:
        _, _, terminated, truncated, _ = environment.step(random.randrange(8))
        if terminated or truncated:
            environment.reset()

    return step


def nle_player() -> Callable[[], None]:
    """One step of NLE's lowest layer, without Gymnasium, recording or screen descriptions."""
    from nle import nethack

    game = nethack.Nethack(observation_keys=("glyphs", "blstats", "message"), ttyrec=None)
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
    player = nle_player() if sys.argv[1] == "nle" else minihack_player(sys.argv[1])
    print(steps_per_cpu_second(player, float(sys.argv[2])))

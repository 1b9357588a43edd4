"""How fast the bots play whole lobbies, how fast the environment steps, and how the bots rank.

    python -m benchmarks.battlegrounds_lobbies [--lobbies 1000]

Times are CPU seconds of one core. The games are those of the pipeline's evaluation seeds.
"""

import argparse
import time
from collections.abc import Sequence
from statistics import mean

from arenalab.sims.battlegrounds.environment.scenario import BOTS, SCENARIOS
from arenalab.sims.battlegrounds.players.bots import play_lobby
from arenalab.sims.intervals import margin
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import Rollout
from arenalab.sims.seeds import episode_seeds

SEEDS = episode_seeds("evaluation", run_seed=0, day="")


def with_margin(sample: Sequence[float], digits: int = 2) -> str:
    """The mean, and half of its 95% interval."""
    return f"{mean(sample):.{digits}f} ± {margin(sample):.{digits}f}"


def report_lobby_speed(lobbies: int) -> None:
    print("| Eight of | Lobbies a second | Turns a lobby |\n|---|---|---|")
    for bot in BOTS:
        started = time.process_time()
        turns = [play_lobby(8 * [bot], seed).turn for seed in SEEDS[:lobbies]]
        rate = lobbies / (time.process_time() - started)
        print(f"| `{bot}` | {rate:,.0f} | {mean(turns):.1f} |")


def report_step_speed(calls: int) -> None:
    print("\n| Slots | Random steps a second, among `greedy` |\n|---|---|")
    for size in (1, 16, 256):
        with SCENARIOS["lobby"].open(size) as simulator:
            rollout, started = Rollout(simulator, SEEDS), time.process_time()
            for _ in range(calls):
                rollout.step(random_policy(rollout.observations))
        print(f"| {size} | {size * calls / (time.process_time() - started):,.0f} |")


def report_places(lobbies: int) -> None:
    print("\n| One | Among seven | Mean place |\n|---|---|---|")
    for bot, field in (("greedy", "random"), ("expert", "greedy"), ("greedy", "expert")):
        games = (play_lobby([bot, *7 * [field]], seed) for seed in SEEDS[:lobbies])
        print(f"| `{bot}` | `{field}` | {with_margin([g.seats[0].c.place for g in games])} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lobbies", type=int, default=1000, help="for each row")
    lobbies = max(2, parser.parse_args().lobbies)
    play_lobby(BOTS, 0)  # compiles the cards
    report_lobby_speed(lobbies)
    report_step_speed(calls=lobbies)
    report_places(lobbies)


if __name__ == "__main__":
    main()

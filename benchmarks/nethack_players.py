"""Win rates of the scripted players on the paper's scenarios, as a Markdown table.

python -m benchmarks.nethack_players [--fights 500]
"""

import argparse

import numpy as np
import pyarrow as pa

from arenalab.sims.episodes import Episodes
from arenalab.sims.intervals import margin
from arenalab.sims.nethack.paper import MONSTERS
from arenalab.sims.nethack.scenario import PAPER_SCENARIOS
from arenalab.sims.rollout import play

FIRST_SEED = 2_400_000  # far from those that the expert was tuned on


def column(scenario: str, player: str, fights: int) -> list[str]:
    tables: list[pa.Table] = []

    def keep(chunk: Episodes) -> None:
        tables.append(chunk.summaries)

    with PAPER_SCENARIOS[scenario].open(256) as simulator:
        seeds = range(FIRST_SEED, FIRST_SEED + fights * len(MONSTERS))
        play(simulator, simulator.scripted_policy(player), seeds, keep)
    results = pa.concat_tables(tables)
    opponents, outcomes = (np.array(results[name]) for name in ("opponent", "outcome"))
    counted = outcomes != "engine_error"
    opponents, wins = opponents[counted], outcomes[counted] == "win"
    return [
        *(f"{100 * wins[opponents == monster].mean():.0f}" for monster in MONSTERS),
        f"{100 * wins.mean():.1f} ± {100 * margin(wins):.1f}",
        f"{np.array(results['steps'])[counted].mean():.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=500, help="with each monster")
    fights = parser.parse_args().fights
    columns = [["Win %", "---", *MONSTERS, "all", "actions a fight"]]
    for scenario in PAPER_SCENARIOS:
        for player in ("baseline", "expert"):
            columns.append([f"`{scenario}`: {player}", "---", *column(scenario, player, fights)])
    for row in zip(*columns, strict=True):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()

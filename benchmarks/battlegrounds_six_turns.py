"""The searches on the paper's own measure, the battles of the first six turns, with their cost.

    python -m benchmarks.battlegrounds_six_turns [--games 100] [--budgets 4000]

Every search plays the same games, on the pipeline's evaluation seeds. Margins are 95% intervals by
game, and that of the lead over `mcts_paper` is paired.
"""

import argparse
import json
from statistics import fmean
from typing import Any

from arenalab.sims import rollout
from arenalab.sims.battlegrounds.environment.scenario import SCENARIOS
from arenalab.sims.battlegrounds.players.search import SEARCHES, BattleSearch, SearchSettings
from arenalab.sims.battlegrounds.players.search.policy import SearchPolicy
from benchmarks.battlegrounds_lobbies import SEEDS, with_margin

Details = dict[str, Any]


def play(search: SearchSettings, games: int) -> list[Details]:
    """The details of each game, in the order of their seeds."""
    rows: list[dict[str, Any]] = []
    with SCENARIOS["six_turns"].open(min(games, 32)) as simulator:
        policy = SearchPolicy(search, simulator)
        rollout.play(
            simulator, policy, SEEDS[:games], lambda e: rows.extend(e.summaries.to_pylist())
        )
    return [json.loads(row["details"]) for row in sorted(rows, key=lambda row: row["seed"])]


def by_game(games: list[Details], key: str, scale: float = 1) -> list[float]:
    return [scale * fmean(turn[key] for turn in game["turns"]) for game in games]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", type=int, default=100, help="for each row; at least 2")
    parser.add_argument("--budgets", type=int, nargs="*", default=[4000], help="of mcts_battle")
    given = parser.parse_args()
    searches = [(name, kind()) for name, kind in SEARCHES.items()]
    searches += [("mcts_battle", BattleSearch(battles=battles)) for battles in given.budgets]
    print("| Search | Battles a search | Battles a game | Win % | Loss % | Damage dealt ", end="")
    print("| Win % less `mcts_paper`'s | Last tier |\n" + "|---" * 8 + "|")
    paper_wins: list[float] = []
    for name, search in searches:
        games = play(search, max(2, given.games))
        wins = by_game(games, "win", 100)
        if name == "mcts_paper":
            paper_wins = wins
        lead = [ours - theirs for ours, theirs in zip(wins, paper_wins, strict=True)]
        battles = fmean(sum(entry["battles"] for entry in game["search"]) for game in games)
        print(
            f"| `{name}` | {search.battles:,} | {round(battles, -3):,.0f} | {with_margin(wins)} "
            f"| {with_margin(by_game(games, 'loss', 100))} "
            f"| {with_margin(by_game(games, 'damage_dealt'))} "
            f"| {with_margin(lead) if any(lead) else ''} "
            f"| {fmean(game['turns'][-1]['tier'] for game in games):.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

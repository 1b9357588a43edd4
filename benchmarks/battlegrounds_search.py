"""The searches' strength against their budget, and their nodes and seconds by turn.

    python -m benchmarks.battlegrounds_search [--lobbies 50] [--budgets 1 300 2000] [--model-id ID]

Each search takes one seat among seven scripted experts, on the pipeline's evaluation seeds. Both
also play at their default budget. Times are CPU seconds of one core.
"""

import argparse
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import mean

from arenalab.experiments.value.networks import network_file
from arenalab.sims.battlegrounds.engine.lobby import Bot, Lobby
from arenalab.sims.battlegrounds.players.bots import play_turn
from arenalab.sims.battlegrounds.players.search import PaperSearch, SearchSettings
from arenalab.sims.battlegrounds.players.search.planning import SearchPlayer, plan_turn
from arenalab.sims.battlegrounds.players.search.settings import LoadedSearch
from arenalab.warehouse.store import Warehouse
from benchmarks.battlegrounds_lobbies import SEEDS, with_margin

SHOWN_TURNS = (1, 2, 4, 6, 8, 10, 12)


@dataclass
class Record:
    """Of one search at one budget."""

    places: list[int] = field(default_factory=list)
    by_turn: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def per_lobby(self, measure: str) -> float:
        return sum(sums[measure] for sums in self.by_turn.values()) / len(self.places)


def play(search: SearchSettings, seed: int, record: Record) -> None:
    lobby = Lobby(seed)
    seat, *others = lobby.seats
    while not seat.c.place:
        player, started = SearchPlayer(search, seed=seed + lobby.turn), time.process_time_ns()
        play_turn(player, seat)
        record.by_turn[lobby.turn].update(
            turns=1,
            nanoseconds=time.process_time_ns() - started,
            searches=len(player.plans),
            nodes=sum(plan.nodes for plan in player.plans),
            battles=sum(plan.battles for plan in player.plans),
        )
        for other in others:
            other.play_turn_as(Bot.EXPERT)
        lobby.finish_round()
    record.places.append(seat.c.place)


def report_strength(name: str, search: SearchSettings, lobbies: int) -> Record:
    plan_turn(search, Lobby(0).seats[0])  # loads what every search shares
    record = Record()
    for seed in SEEDS[:lobbies]:
        play(search, seed, record)
    print(
        f"| `{name}` | {search.battles:,} | {with_margin(record.places)} "
        f"| {mean(place == 1 for place in record.places):.0%} "
        f"| {record.per_lobby('nanoseconds') / 1e9:.2f} |",
        flush=True,
    )
    return record


def report_turns(name: str, record: Record) -> None:
    for turn in SHOWN_TURNS:
        sums = record.by_turn[turn]
        if turns := sums["turns"]:
            print(
                f"| `{name}` | {turn} | {turns} | {sums['searches'] / turns:.1f} "
                f"| {sums['nodes'] / turns:,.0f} | {sums['battles'] / turns:,.0f} "
                f"| {sums['nanoseconds'] / turns / 1e9:.3f} |"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lobbies", type=int, default=50, help="for each row")
    parser.add_argument("--budgets", type=int, nargs="*", default=[1, 300, 2000], help="of mcts")
    parser.add_argument("--model-id", help="a value network of the home, in place of the packaged")
    arguments = parser.parse_args()
    file = network_file(Warehouse(), arguments.model_id)
    searches = {"mcts_paper": PaperSearch(), "mcts": LoadedSearch(file=file)}
    lobbies = max(2, arguments.lobbies)
    print(
        "| Search | Battles a search | Mean place | First | Seconds a lobby |\n" + "|---" * 5 + "|"
    )
    defaults = {name: report_strength(name, search, lobbies) for name, search in searches.items()}
    for battles in arguments.budgets:
        report_strength("mcts", LoadedSearch(battles=battles, file=file), lobbies)
    print("\n| Search | Turn | Games | Searches | Nodes | Battles | Seconds |\n" + "|---" * 7 + "|")
    for name, record in defaults.items():
        report_turns(name, record)


if __name__ == "__main__":
    main()

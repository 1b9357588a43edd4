"""Two habits of `mcts`: how `advise` plays plain openings, and whether each hero power helps.

python -m benchmarks.battlegrounds_habits [--openings 60] [--lobbies 2000]
"""

import argparse
import random
from collections import Counter, defaultdict
from statistics import fmean

import arenalab
from arenalab.sims.battlegrounds.engine.lobby import Lobby
from arenalab.sims.battlegrounds.engine.native import lib
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.value.network import fitted_network
from arenalab.sims.battlegrounds.engine.value.self_play import Entrant, Table
from arenalab.sims.intervals import margin
from benchmarks.battlegrounds_lobbies import SEEDS, with_margin


def plain_opening(seed: int) -> dict[str, object]:
    """Turn 2 with one minion, no offer that pairs it, and a hero power that spends no gold."""
    dice = random.Random(seed)
    names = [card.name for card in load_patch().cards if card.in_pool and card.tier == 1]
    own, *offers = dice.sample(names, 4)
    hero = dice.choice([None, "Patchwerk"])
    return {"turn": 2, "tier": 1, "hero": hero, "board": [own], "tavern": offers}


def report_openings(count: int) -> None:
    lines = [arenalab.advise(plain_opening(seed)).moves for seed in SEEDS[:count]]
    habits = Counter(" ".join(move.action for move in moves) for moves in lines)
    levelled = sum(any(move.action == "upgrade" for move in moves) for moves in lines)
    print(f"It upgrades in {levelled} of {count} openings: {dict(habits.most_common())}")


def report_powers(lobbies: int) -> None:
    """The network plays all seats without search. Heroes are dealt, and one seat has none."""
    patch = load_patch()
    table, entrants = (
        Table(patch),
        lib.MAX_SEATS * [Entrant(fitted_network(patch), learning=True, is_dealt=True)],
    )
    places, uses = (
        defaultdict[str | None, list[int]](list),
        defaultdict[str | None, list[int]](list),
    )
    for seed in SEEDS[:lobbies]:
        lobby = Lobby(seed)
        plain = lobby.c.seats[seed % lib.MAX_SEATS]
        plain.choice_count, plain.ready = 0, True
        for seat, examples in zip(lobby.seats, table.play(lobby, entrants, seed), strict=True):
            places[seat.hero].append(seat.place)
            roles = examples["card_rows"] // lib.MAX_VALUED_CARDS
            uses[seat.hero].append(int((roles == lib.ROLE_USED_FOR_BATTLE).sum()))
    without = places.pop(None)
    print(f"With no hero: place {with_margin(without)} in {len(without)} games")
    print("| Rank | Hero | Games | Uses a game | Places gained |\n" + "|---" * 5 + "|")
    for rank, hero in enumerate(sorted(places, key=lambda hero: fmean(places[hero])), 1):
        gain = fmean(without) - fmean(places[hero])
        half = (margin(without) ** 2 + margin(places[hero]) ** 2) ** 0.5
        power = patch.c.cards[patch.c.cards[patch.find(hero or "", "hero")].power]
        used = f"{fmean(uses[hero]):.1f}" if power.forms[0].hooks >> lib.ON_USE & 1 else "passive"
        print(f"| {rank} | {hero} | {len(places[hero])} | {used} | {gain:+.2f} ± {half:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openings", type=int, default=60)
    parser.add_argument("--lobbies", type=int, default=2000, help="for the hero powers")
    given = parser.parse_args()
    if given.openings:
        report_openings(given.openings)
    if given.lobbies:
        report_powers(given.lobbies)


if __name__ == "__main__":
    main()

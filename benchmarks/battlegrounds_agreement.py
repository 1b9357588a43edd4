"""Checks the hero powers, trinkets and Dark Gifts of patch 37.0.0 against Firestone 1.1.755.

    python -m benchmarks.battlegrounds_agreement --firestone FOLDER [--only NAME]... [--seed N]

FOLDER is as for battlegrounds_battles. For each card it generates fights until it has some whose
odds the card moves, and then lets both simulators fight those. It prints the cards that differ.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from arenalab.sims.battlegrounds.advice.odds.odds import make_matchup
from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.cards.patch_37_0_0 import CARDS
from arenalab.sims.battlegrounds.engine.battle import Tally
from arenalab.sims.battlegrounds.engine.minion import Minion, with_printed_stats
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.formats.fights.fight import Fight
from arenalab.sims.battlegrounds.formats.fights.minions import short_form
from benchmarks.firestone import Timing, firestone

_PATCH = load_patch("37.0.0")
_TRIES = 150  # for one card
_LEAST_EFFECT = 0.15
_TOLERANCE = 0.08  # over three standard errors of the peer's battles
_OUR_BATTLES, _PEER_BATTLES, _TRIAL_BATTLES = 5000, 500, 100
# The peer was written for an older patch, or departs from these cards' texts.
_LEFT_OUT = {
    "Banana Slamma", "Barrier Banshee", "Dark Paradox", "Enchanted Sentinel", "Expert Aviator",
    "Faceless Converter", "Hopebringer", "Humon'gozz", "Lichling Hoarder", "Lurking Leviathan",
    "Ravaging Scorpid", "Razorfen Vineweaver", "Relentless Deflector", "Roadboar",
    "Scarlet Survivor", "Ship Master Eudora", "The Shadow of Doubt", "Treasure Parrot",
    "Ultraviolet Ascendant", "Vicious Mindslasher", "Ghastcoiler", "Holy Vanguard",
}  # fmt: skip
_POOL = [c for c in _PATCH.cards if c.in_pool and c.tier <= 6 and c.name not in _LEFT_OUT]


def _minions(chance: random.Random, count: int) -> tuple[Minion, ...]:
    """Mostly of one tribe, and mostly with something to do in combat."""
    tribe = chance.choice(list(_PATCH.rules.tribes))
    weights = [(1 + 30 * (tribe in c.tribes)) * (1 + 3 * c.has_effect) for c in _POOL]
    printed = [
        with_printed_stats(_PATCH, Minion(c.name)) for c in chance.choices(_POOL, weights, k=count)
    ]
    return tuple(
        m._replace(
            attack=(m.attack or 0) + chance.randrange(9),
            health=(m.health or 0) + chance.randrange(9),
        )
        for m in printed
    )


def _with_card(side: Position, card: Facts, chance: random.Random) -> Position:
    if card.type == "power":
        return side._replace(power=card.name, power_used=True)
    if card.type == "trinket":
        return side._replace(trinkets=(card.name,))
    board, place = list(side.board), chance.randrange(len(side.board))
    keywords = _PATCH.keywords_of_gift(card.name) | (board[place].keywords or 0)
    board[place] = board[place]._replace(gifts=(card.name,), keywords=keywords)
    return side._replace(board=tuple(board))


def _gap(ours: Tally, other: Tally | Timing) -> float:
    wins = ours.wins / ours.battles - other.wins / other.battles
    ties = ours.ties / ours.battles - other.ties / other.battles
    return max(abs(wins), abs(ties), abs(wins + ties))


def telling_fights(card: Facts, seed: int) -> Iterator[tuple[Fight, Fight]]:
    """Fights whose odds the card moves, and which it does not settle, with it and without."""
    chance = random.Random(f"{seed} {card.id}")
    for _ in range(_TRIES):
        size = chance.randint(3, 6)
        deity = Minion("Y'Shaarj", chance.randint(1, 12), chance.randint(1, 12))
        player = Position(5, _minions(chance, size), hand=_minions(chance, 2), deity=deity)
        opponent = Position(5, _minions(chance, size + chance.randint(0, 1)))
        plain, fight = (
            Fight(_PATCH, side, opponent, tribes=_PATCH.rules.tribes)
            for side in (player, _with_card(player, card, chance))
        )
        tally = make_matchup(fight).simulate(_TRIAL_BATTLES, seed)
        if max(tally.wins, tally.losses) > 0.9 * tally.battles:
            continue
        if _gap(tally, make_matchup(plain).simulate(_TRIAL_BATTLES, seed)) > _LEAST_EFFECT:
            yield fight, plain


def main() -> None:
    """Print each fight that differs, and the totals."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--firestone", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--only", action="append", metavar="NAME")
    parser.add_argument("--fights", type=int, default=2, help="for each card")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    cards = [
        _PATCH.cards[_PATCH.find(declared.name, declared.type)]
        for declared in CARDS.declarations
        if declared.type in ("power", "trinket", "gift")
        and declared.name in (given.only or [declared.name])
    ]
    gaps: dict[str, list[float]] = {card.name: [] for card in cards}
    with firestone(given.firestone, _PATCH.version) as peer:
        for card in cards:
            for fight, plain in islice(telling_fights(card, given.seed), given.fights):
                ours = make_matchup(fight).simulate(_OUR_BATTLES, given.seed + 1)
                theirs = peer(fight, 0, _PEER_BATTLES)
                gaps[card.name].append(gap := _gap(ours, theirs))
                if gap > _TOLERANCE:
                    wins = f"{ours.wins / ours.battles:.0%} and {theirs.wins / theirs.battles:.0%}"
                    board = "; ".join(map(short_form, fight.player.board))
                    print(f"{card.name}: off by {gap:.0%}, wins {wins}: {board}", flush=True)
                    if _gap(make_matchup(plain).simulate(_OUR_BATTLES, 0), theirs) <= _TOLERANCE:
                        print("  The peer's odds are ours without the card.")
    every = [gap for found in gaps.values() for gap in found]
    agreeing = sum(max(found) <= _TOLERANCE for found in gaps.values() if found)
    untried = [name for name, found in gaps.items() if not found]
    print(f"{sum(gap <= _TOLERANCE for gap in every)} of {len(every)} fights agree.")
    print(f"{agreeing} of {len(gaps) - len(untried)} cards agree in every fight.")
    print(f"No telling fight was found for {len(untried)}: {'; '.join(untried)}.")


if __name__ == "__main__":
    main()

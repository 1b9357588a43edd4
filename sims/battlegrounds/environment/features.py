"""The names of the environment's features. The engine's `features.c` gives their values."""

from collections.abc import Iterator
from functools import cache

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.episodes import FACTS, GAUGES, VERBS
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.environment.terms import (
    ANY_CARD,
    Entry,
    Numbering,
    card_parts,
    cards_of,
    words_of,
)
from arenalab.sims.spec import Term

SHOWN_KEYWORDS = ("taunt", "divine shield", "poisonous", "reborn", "windfury", "golden")

_GAUGES = {
    "health": "health",
    "players": "players left",
    "standing": "players with more health",
    "opponent_health": "next opponent's health",
    "opponent_tier": "next opponent's tier",
    "last_battle": "last battle's damage",
    "seen_stats": "last opponent's stats",
    "board_stats": "board stats",
    "smallest_stats": "smallest minion's stats",
    "hand_stats": "hand stats",
    "offer_stats": "biggest offer's stats",
    "frozen": "frozen offers",
    "free_refreshes": "free refreshes",
    "power_used": "power used",
    "power_counter": "power counter",
    "actions": "moves this turn",
}

_UNFINISHED_MOVES = {
    "reorder": "reordering",
    "position": "placing",
    "buy": "buying",
    "buy_second": "buying a second",
    "buy_third": "buying a third",
    "sell": "selling",
    "play": "playing",
    "magnetise": "magnetising",
    "move": "moving",
    "power": "using the power",
    "target": "targeting",
    "target_offer": "targeting an offer",
    "choose": "choosing",
}

_CARD_ROLES = (
    ("power", "power", ("power",)),
    ("hand", "hand", ("minion", "spell")),
    ("tavern", "tavern", ("minion",)),
    ("option", "option", ANY_CARD),
    ("ongoing", "in play", ("spell", "secret")),
    ("subject", "subject", ANY_CARD),
)


@cache
def number_features(patch: Patch) -> Numbering:
    return Numbering(FACTS, (*_seat_entries(patch), *_board_entries(patch)))


def _seat_entries(patch: Patch) -> Iterator[Entry]:
    for gauge, name in _GAUGES.items():
        yield "gauge", GAUGES[gauge], Term(name)
    for family, name, lowest, highest in (
        ("turn", "turn", 0, sizes.LAST_COUNTED_TURN),
        ("tier", "tier", 1, sizes.MAX_TIER),
        ("gold", "gold", 0, sizes.LARGEST_COUNTED_COST),
        ("upgrade_cost", "upgrade cost", 0, sizes.LARGEST_COUNTED_COST),
        ("board_count", "minions", 0, sizes.MAX_BOARD),
    ):
        for number in range(lowest, highest + 1):
            parts = tuple(f"{name}:at least {bound}" for bound in range(lowest + 2, number + 1, 2))
            yield family, number, Term(f"{name} {number}", parts)
    for index, tribe in enumerate(words_of(Tribe.ALL)):
        yield "tribe", index, Term(f"banned: {tribe}")
    for verb, name in _UNFINISHED_MOVES.items():
        yield "unfinished", VERBS[verb], Term(name)
    for family, role, types in _CARD_ROLES:
        for index, card in cards_of(patch, *types):
            yield family, index, Term(f"{role}: {card.name}", card_parts(role, card))


def _board_entries(patch: Patch) -> Iterator[Entry]:
    for position in range(sizes.MAX_BOARD):
        place = f"board {position + 1}"
        yield "attack", position, Term(f"{place} attack", ("board:attack",))
        yield "health", position, Term(f"{place} health", ("board:health",))
        for index, card in cards_of(patch, "minion"):
            term = Term(f"{place}: {card.name}", card_parts("board", card))
            yield "board", index * sizes.MAX_BOARD + position, term
        for bits in range(1, sizes.KEYWORD_SETS):
            words = [word for bit, word in enumerate(SHOWN_KEYWORDS) if bits >> bit & 1]
            term = Term(f"{place} is {', '.join(words)}", tuple(f"board is:{w}" for w in words))
            yield "keywords", bits * sizes.MAX_BOARD + position, term

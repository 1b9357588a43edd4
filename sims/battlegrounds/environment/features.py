"""The names of the environment's features. `csrc/episodes/features.c` gives them their values."""

from collections.abc import Iterator
from functools import cache

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.native import lib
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
    lib.GAUGE_HEALTH: "health",
    lib.GAUGE_PLAYERS: "players left",
    lib.GAUGE_STANDING: "players with more health",
    lib.GAUGE_OPPONENT_HEALTH: "next opponent's health",
    lib.GAUGE_OPPONENT_TIER: "next opponent's tier",
    lib.GAUGE_LAST_BATTLE: "last battle's damage",
    lib.GAUGE_SEEN_STATS: "last opponent's stats",
    lib.GAUGE_BOARD_STATS: "board stats",
    lib.GAUGE_SMALLEST_STATS: "smallest minion's stats",
    lib.GAUGE_HAND_STATS: "hand stats",
    lib.GAUGE_OFFER_STATS: "biggest offer's stats",
    lib.GAUGE_FROZEN: "frozen offers",
    lib.GAUGE_FREE_REFRESHES: "free refreshes",
    lib.GAUGE_POWER_USED: "power used",
    lib.GAUGE_POWER_COUNTER: "power counter",
    lib.GAUGE_ACTIONS: "moves this turn",
}

_SAYINGS = {
    lib.VERB_REORDER: "reordering",
    lib.VERB_POSITION: "placing",
    lib.VERB_BUY: "buying",
    lib.VERB_BUY_SECOND: "buying a second",
    lib.VERB_BUY_THIRD: "buying a third",
    lib.VERB_SELL: "selling",
    lib.VERB_PLAY: "playing",
    lib.VERB_MAGNETISE: "magnetising",
    lib.VERB_MOVE: "moving",
    lib.VERB_POWER: "using the power",
    lib.VERB_TARGET: "targeting",
    lib.VERB_TARGET_OFFER: "targeting an offer",
    lib.VERB_CHOOSE: "choosing",
}

_CARD_ROLES = (
    (lib.FACT_POWER, "power", ("power",)),
    (lib.FACT_HAND, "hand", ("minion", "spell")),
    (lib.FACT_TAVERN, "tavern", ("minion",)),
    (lib.FACT_OPTION, "option", ANY_CARD),
    (lib.FACT_ONGOING, "in play", ("spell", "secret")),
    (lib.FACT_SUBJECT, "subject", ANY_CARD),
)


@cache
def number_features(patch: Patch) -> Numbering:
    return Numbering(lib.FAMILY_COUNT, (*_seat_entries(patch), *_board_entries(patch)))


def _seat_entries(patch: Patch) -> Iterator[Entry]:
    for gauge, name in _GAUGES.items():
        yield lib.FACT_GAUGE, gauge, Term(name)
    for family, name, lowest, highest in (
        (lib.FACT_TURN, "turn", 0, lib.LAST_COUNTED_TURN),
        (lib.FACT_TIER, "tier", 1, lib.MAX_TIER),
        (lib.FACT_GOLD, "gold", 0, lib.LARGEST_COUNTED_COST),
        (lib.FACT_UPGRADE_COST, "upgrade cost", 0, lib.LARGEST_COUNTED_COST),
        (lib.FACT_BOARD_COUNT, "minions", 0, lib.MAX_BOARD),
    ):
        for number in range(lowest, highest + 1):
            parts = tuple(f"{name}:at least {bound}" for bound in range(lowest + 2, number + 1, 2))
            yield family, number, Term(f"{name} {number}", parts)
    for index, tribe in enumerate(words_of(Tribe.ALL)):
        yield lib.FACT_TRIBE, index, Term(f"banned: {tribe}")
    for verb, name in _SAYINGS.items():
        yield lib.FACT_SAYING, verb, Term(name)
    for family, role, types in _CARD_ROLES:
        for index, card in cards_of(patch, *types):
            yield family, index, Term(f"{role}: {card.name}", card_parts(role, card))


def _board_entries(patch: Patch) -> Iterator[Entry]:
    for position in range(lib.MAX_BOARD):
        place = f"board {position + 1}"
        yield lib.FACT_ATTACK, position, Term(f"{place} attack", ("board:attack",))
        yield lib.FACT_HEALTH, position, Term(f"{place} health", ("board:health",))
        for index, card in cards_of(patch, "minion"):
            term = Term(f"{place}: {card.name}", card_parts("board", card))
            yield lib.FACT_BOARD, index * lib.MAX_BOARD + position, term
        for bits in range(1, lib.KEYWORD_SETS):
            words = [word for bit, word in enumerate(SHOWN_KEYWORDS) if bits >> bit & 1]
            term = Term(f"{place} is {', '.join(words)}", tuple(f"board is:{w}" for w in words))
            yield lib.FACT_KEYWORDS, bits * lib.MAX_BOARD + position, term

"""The environment's actions. The engine's `phrases.c` decides which are legal."""

from collections.abc import Iterator
from functools import cache

from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.engine.episodes import VERBS
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.environment.terms import (
    ANY_CARD,
    Entry,
    Numbering,
    card_parts,
    cards_of,
)
from arenalab.sims.spec import Term

# The verb, its name, the role that its cards share parts in, and the types of those cards.
_CARD_VERBS = (
    ("buy", "buy", "buy", ("minion",)),
    ("buy_second", "buy second", "buy", ("minion",)),
    ("buy_third", "buy third", "buy", ("minion",)),
    ("sell", "sell", "sell", ("minion",)),
    ("sell_smallest", "sell smallest", "sell", ("minion",)),
    ("play", "play", "play", ("minion", "spell")),
    ("move", "move", "move", ("minion",)),
    ("power", "use", "use", ("power",)),
    ("target", "target", "target", ("minion",)),
    ("target_offer", "target offered", "target offered", ("minion",)),
    ("choose", "choose", "choose", ANY_CARD),
)


@cache
def number_actions(patch: Patch) -> Numbering:
    return Numbering(VERBS, _entries(patch))


def _entries(patch: Patch) -> Iterator[Entry]:
    yield "end_turn", 0, Term("end turn")
    yield "refresh", 0, Term("refresh")
    yield "freeze", 0, Term("freeze")
    yield "freeze", 1, Term("thaw")
    yield "reorder", 0, Term("reorder")
    for tier in range(2, sizes.MAX_TIER + 1):
        yield "upgrade", tier, Term(f"upgrade to tier {tier}", ("verb:upgrade",))
    for position in range(sizes.MAX_BOARD):
        yield "position", position, Term(f"to position {position + 1}")
    for copy in range(sizes.MAX_HAND):
        yield "copy", copy, Term(f"copy {copy + 1}")
    for verb, name, role, types in _CARD_VERBS:
        for index, card in cards_of(patch, *types):
            parts = (f"verb:{name}", *card_parts(role, card))
            yield verb, index, Term(f"{name} {card.name}", parts)
    for index, card in cards_of(patch, "minion"):
        if Keyword.MAGNETIC in card.plain.keywords:
            yield "magnetise", index, Term(f"magnetise {card.name}", ("verb:magnetise",))

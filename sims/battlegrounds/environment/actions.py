"""The environment's actions. `csrc/episodes/phrases.c` decides which are legal."""

from collections.abc import Iterator
from functools import cache

from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.native import lib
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
    (lib.VERB_BUY, "buy", "buy", ("minion",)),
    (lib.VERB_BUY_SECOND, "buy second", "buy", ("minion",)),
    (lib.VERB_BUY_THIRD, "buy third", "buy", ("minion",)),
    (lib.VERB_SELL, "sell", "sell", ("minion",)),
    (lib.VERB_SELL_SMALLEST, "sell smallest", "sell", ("minion",)),
    (lib.VERB_PLAY, "play", "play", ("minion", "spell")),
    (lib.VERB_MOVE, "move", "move", ("minion",)),
    (lib.VERB_POWER, "use", "use", ("power",)),
    (lib.VERB_TARGET, "target", "target", ("minion",)),
    (lib.VERB_TARGET_OFFER, "target offered", "target offered", ("minion",)),
    (lib.VERB_CHOOSE, "choose", "choose", ANY_CARD),
)


@cache
def number_actions(patch: Patch) -> Numbering:
    return Numbering(lib.VERB_COUNT, _entries(patch))


def _entries(patch: Patch) -> Iterator[Entry]:
    yield lib.VERB_END_TURN, 0, Term("end turn")
    yield lib.VERB_REFRESH, 0, Term("refresh")
    yield lib.VERB_FREEZE, 0, Term("freeze")
    yield lib.VERB_FREEZE, 1, Term("thaw")
    yield lib.VERB_REORDER, 0, Term("reorder")
    for tier in range(2, lib.MAX_TIER + 1):
        yield lib.VERB_UPGRADE, tier, Term(f"upgrade to tier {tier}", ("verb:upgrade",))
    for position in range(lib.MAX_BOARD):
        yield lib.VERB_POSITION, position, Term(f"to position {position + 1}")
    for copy in range(lib.MAX_HAND):
        yield lib.VERB_COPY, copy, Term(f"copy {copy + 1}")
    for verb, name, role, types in _CARD_VERBS:
        for index, card in cards_of(patch, *types):
            parts = (f"verb:{name}", *card_parts(role, card))
            yield verb, index, Term(f"{name} {card.name}", parts)
    for index, card in cards_of(patch, "minion"):
        if Keyword.MAGNETIC in card.plain.keywords:
            yield lib.VERB_MAGNETISE, index, Term(f"magnetise {card.name}", ("verb:magnetise",))

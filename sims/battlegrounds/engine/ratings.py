"""The scripted expert's opinions of cards, as the table that C reads."""

from functools import cache

from arenalab.sims.battlegrounds.cards.ratings import LIKING, MINIONS, POWERS, Opinion
from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.native import CData, constants, ffi
from arenalab.sims.battlegrounds.engine.patch import Patch

_TIMINGS, _AIMS = constants("USE_"), constants("AIM_")


@cache
def compile_ratings(patch: Patch) -> CData:
    """A `CardRating[]`, by card."""
    rows = []
    for card in patch.cards:
        fields = (POWERS if card.type == "power" else MINIONS).get(card.name, Opinion())._asdict()
        if card.type == "power":
            fields["effect"] = LIKING.get(card.name, 0)
        fields |= {"timing": _TIMINGS[fields["timing"]], "aim": _AIMS[fields["aim"]]}
        friends = fields.pop("friends")
        if friends is not None:
            fields["friend_tribes" if isinstance(friends, Tribe) else "friend_keywords"] = friends
        rows.append(fields)
    return ffi.new("CardRating[]", rows)

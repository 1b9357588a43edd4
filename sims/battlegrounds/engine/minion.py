"""A minion as plain Python data, and its passage to and from the C struct."""

from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.traits import VISIBLE_KEYWORDS, Keyword
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.errors import InputError

_KNOWN_KEYWORDS = sum(Keyword)


class Minion(NamedTuple):
    """Stats are as displayed. In a minion to be made, None stands for what is printed.

    A spell in hand, or an option of a choice, has a name and no stats.
    """

    name: str
    attack: int | None = None
    health: int | None = None
    golden: bool = False
    keywords: Keyword | None = None

    def has(self, keyword: Keyword) -> bool:
        return self.keywords is not None and keyword in self.keywords


def read_minion(patch: Patch, minion: CData) -> Minion:
    keywords = Keyword(minion.keywords & _KNOWN_KEYWORDS)
    name = patch.cards[minion.card].name
    return Minion(name, minion.attack, minion.health, Keyword.GOLDEN in keywords, keywords)


def make_minion(patch: Patch, minion: Minion | str, card_type: str = "minion") -> CData:
    """A new `Minion *`. Given keywords replace the printed ones among `VISIBLE_KEYWORDS`."""
    if isinstance(minion, str):
        minion = Minion(minion)
    card = patch.find(minion.name, card_type)
    golden = minion.golden or patch.is_golden_id(minion.name)
    made = ffi.new("Minion *", patch.c.cards[card].forms[golden].printed)
    if card_type != "minion":
        return made
    if minion.attack is not None:
        made.attack = _checked(minion.name, "attack", minion.attack, least=0)
    if minion.health is not None:
        made.health = made.max_health = _checked(minion.name, "health", minion.health, least=1)
    if minion.keywords is not None:
        visible = int(VISIBLE_KEYWORDS)
        made.keywords = (made.keywords & ~visible) | (int(minion.keywords) & visible)
    return made


def _checked(name: str, stat: str, value: int, least: int) -> int:
    if not least <= value <= lib.MAX_STAT:
        raise InputError(f"{name}: {stat} is {value}, and must be {least} to {lib.MAX_STAT:,}.")
    return value

"""What is printed on a card, and the numbers that a patch's rules use."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from arenalab.sims.battlegrounds.cards.traits import NO_KEYWORDS, NO_TRIBE, Keyword, Tribe

FORMAT_VERSION = 1


class Form(NamedTuple):
    """The plain or the golden side of a minion. A golden token may have no id of its own."""

    id: str | None = None
    attack: int = 0
    health: int = 0
    keywords: Keyword = NO_KEYWORDS


class Facts(NamedTuple):
    id: str
    name: str
    type: str  # minion, spell, secret, hero or power
    plain: Form = Form()
    golden: Form = Form()
    tier: int = 0
    prize_tier: int = 0  # 1 to 4 for a Darkmoon Prize
    tribes: Tribe = NO_TRIBE
    lobby_tribes: Tribe = NO_TRIBE  # the card is in a lobby only if one of these is
    in_pool: bool = False
    has_effect: bool = False  # its text says more than keywords
    cost: int = 0
    health: int = 0  # of a hero
    power: str | None = None  # a hero's, by id


class Rules(NamedTuple):
    """Tuples go by tavern tier, from 1."""

    pool_copies: tuple[int, ...]
    tavern_size: tuple[int, ...]
    upgrade_cost: tuple[int, ...]
    tribes_in_lobby: int
    starting_health: int
    first_gold: int
    max_gold: int
    minion_cost: int
    refresh_cost: int
    sell_price: int
    triple_reward: str


def read_facts(path: Path) -> list[Facts]:
    table = json.loads(path.read_text(encoding="utf-8"))
    if table["format"] != FORMAT_VERSION:
        raise ValueError(f"{path} has format {table['format']}. Generate it again.")
    return [_read_card(row) for row in table["cards"]]


def _read_card(row: dict[str, Any]) -> Facts:
    for side in ("plain", "golden"):
        if side in row:
            keywords = sum(Keyword[name.upper()] for name in row[side].pop("keywords"))
            row[side] = Form(**row[side], keywords=Keyword(keywords))
    for key in ("tribes", "lobby_tribes"):
        row[key] = Tribe(sum(Tribe[name.upper()] for name in row.get(key, ())))
    return Facts(**row)

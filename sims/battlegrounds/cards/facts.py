"""What is printed on a card, and the numbers that a patch's rules use."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from arenalab.sims.battlegrounds.cards.traits import (
    NO_KEYWORDS,
    NO_TRIBE,
    VISIBLE_KEYWORDS,
    Keyword,
    Tribe,
)

FORMAT_VERSION = 1


class Form(NamedTuple):
    """The plain or the golden side of a minion. A golden token may have no id of its own."""

    id: str | None = None
    attack: int = 0
    health: int = 0
    keywords: Keyword = NO_KEYWORDS
    numbers: tuple[int, ...] = ()  # that fill the gaps in its text, in the game's order


class Facts(NamedTuple):
    id: str
    name: str
    type: str  # minion, spell, secret, hero, power, trinket or gift
    plain: Form = Form()
    golden: Form = Form()
    tier: int = 0
    prize_tier: int = 0  # 1 to 4 for a Darkmoon Prize
    tribes: Tribe = NO_TRIBE
    lobby_tribes: Tribe = NO_TRIBE  # the card is in a lobby only if one of these is
    in_pool: bool = False
    has_effect: bool = False  # its text needs a declaration
    cost: int = 0
    health: int = 0  # of a hero
    power: str | None = None  # a hero's, by id
    armour: int = 0  # of a hero
    enchantments: tuple[str, ...] = ()  # the ids that stand for a Dark Gift on a minion
    text: str = ""  # a digest of its texts, to notice a change by


class Rules(NamedTuple):
    """Tuples go by tavern tier, from 1. A patch that is only fought in has no tavern's numbers."""

    starting_health: int
    tribes: Tribe = Tribe.ALL
    keywords: Keyword = VISIBLE_KEYWORDS & ~(Keyword.VENOMOUS | Keyword.STEALTH)
    phased_combat: bool = False  # Season 14's order of events, with counters and the hand
    damage_caps: tuple[tuple[int, int], ...] = ()  # a first turn, and the cap from then on
    uncapped_players: int = 0  # the cap ends when so few are left

    pool_copies: tuple[int, ...] = ()
    tavern_size: tuple[int, ...] = ()
    upgrade_cost: tuple[int, ...] = ()
    tribes_in_lobby: int = 0
    first_gold: int = 0
    max_gold: int = 0
    minion_cost: int = 0
    refresh_cost: int = 0
    sell_price: int = 0
    triple_reward: str = ""

    @property
    def has_tavern(self) -> bool:
        return bool(self.pool_copies)

    def damage_cap(self, turn: int, players_left: int) -> int | None:
        """The most that a battle can cost a hero, or None for no limit."""
        caps = [cap for first_turn, cap in self.damage_caps if turn >= first_turn]
        return caps[-1] if caps and players_left > self.uncapped_players else None


def read_facts(path: Path) -> list[Facts]:
    table = json.loads(path.read_text(encoding="utf-8"))
    if table["format"] != FORMAT_VERSION:
        raise ValueError(f"{path} has format {table['format']}. Generate it again.")
    return [_read_card(row) for row in table["cards"]]


def read_declared_texts(folder: Path) -> dict[str, str]:
    """By card id, the digest of the text that the patch's declarations were written for."""
    path = folder / "declared_texts.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def _read_card(row: dict[str, Any]) -> Facts:
    for side in ("plain", "golden"):
        if side in row:
            keywords = sum(Keyword[name.upper()] for name in row[side].pop("keywords", ()))
            numbers = tuple(row[side].pop("numbers", ()))
            row[side] = Form(**row[side], keywords=Keyword(keywords), numbers=numbers)
    row["enchantments"] = tuple(row.get("enchantments", ()))
    for key in ("tribes", "lobby_tribes"):
        row[key] = Tribe(sum(Tribe[name.upper()] for name in row.get(key, ())))
    return Facts(**row)

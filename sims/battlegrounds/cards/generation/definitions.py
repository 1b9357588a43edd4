"""Reading the game's card definitions."""

import importlib
import importlib.metadata
import re
import sys
from typing import Any

from arenalab.sims.battlegrounds.cards.traits import Tribe

Card = Any  # hearthstone.cardxml.CardXML
Row = dict[str, Any]

TAGGED_KEYWORDS = {
    "TAUNT": "taunt",
    "DIVINE_SHIELD": "divine_shield",
    "POISONOUS": "poisonous",
    "REBORN": "reborn",
    "VENOMOUS": "venomous",
    "STEALTH": "stealth",
    "BACON_OLD_GOD": "deity",
    "WINDFURY": "windfury",
    "ELITE": "legendary",
    "BATTLECRY": "battlecry",
    "DEATHRATTLE": "deathrattle",
}
# Some cards have these at the start of their text and not among their tags.
LEADING_KEYWORD = re.compile(
    r"(Taunt|Divine Shield|Poisonous|Reborn|Mega-Windfury|Windfury|Magnetic)[.,]?\s*"
)


def tags_of(card: Card) -> dict[str, int]:
    return {getattr(tag, "name", str(tag)): value for tag, value in card.tags.items()}


def text_of(card: Card) -> str:
    return " ".join(re.sub(r"<.*?>|\[x]", "", card.description or "").replace("_", " ").split())


def split_text(card: Card) -> tuple[set[str], str]:
    """The keywords that a card's text opens with, and the rest of it."""
    text, keywords = text_of(card), set()
    while match := LEADING_KEYWORD.match(text):
        keywords.add(re.sub("[ -]", "_", match[1].lower()))
        text = text[match.end() :]
    return keywords, text


def tribe_named(name: str) -> list[str]:
    """The definitions spell tribes in several ways, such as MECHANICAL and ELEMENTALS."""
    spelt = name.replace("QUILLBOAR", "QUILBOAR")
    return [tribe.lower() for tribe in Tribe.__members__ if spelt.startswith(tribe)]


def lobby_tribes(card: Card) -> list[str]:
    subsets = [tag for tag in tags_of(card) if tag.startswith("BACON_SUBSET_")]
    return sorted(name for tag in subsets for name in tribe_named(tag.split("_", 2)[2]))


def form_row(card: Card) -> Row:
    keywords, text = split_text(card)
    keywords |= {name for name in ("battlecry", "deathrattle") if text.lower().startswith(name)}
    keywords |= {name for tag, name in TAGGED_KEYWORDS.items() if tags_of(card).get(tag)}
    if "mega_windfury" in keywords:
        keywords.discard("windfury")
    return {"id": card.id, "attack": card.atk, "health": card.health, "keywords": sorted(keywords)}


def installed_version() -> str | None:
    try:
        return importlib.metadata.version("hearthstone-data")
    except importlib.metadata.PackageNotFoundError:
        return None


def load_cards(version: str) -> dict[str, Card]:
    if installed_version() != version:
        sys.exit(f"First run: pip install hearthstone-data=={version}")
    path = importlib.metadata.distribution("hearthstone-data").locate_file(
        "hearthstone_data/CardDefs.xml"
    )
    # Without a path, the parser would download the latest patch.
    cards, _ = importlib.import_module("hearthstone.cardxml").load(path=str(path))
    return dict(cards)

"""Writes a patch's `facts.json` from the game's own card definitions.

    pip install hearthstone hearthstone-data==79904.1
    python -m arenalab.sims.battlegrounds.cards.generate_facts sims/battlegrounds/cards/patch_20_0_2

The folder's `sources.toml` names the build, and the cards that no tag ties to Battlegrounds.
"""

import argparse
import importlib
import importlib.metadata
import json
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arenalab.sims.battlegrounds.cards.facts import FORMAT_VERSION
from arenalab.sims.battlegrounds.cards.traits import Tribe

Card = Any  # hearthstone.cardxml.CardXML
Row = dict[str, Any]

PRIZE_TAG = "BATTLEGROUNDS_DARKMOON_PRIZE_TURN"
TAGGED_KEYWORDS = {
    "TAUNT": "taunt",
    "DIVINE_SHIELD": "divine_shield",
    "POISONOUS": "poisonous",
    "REBORN": "reborn",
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


def split_text(card: Card) -> tuple[set[str], str]:
    """The keywords that a card's text opens with, and the rest of it."""
    text = " ".join(re.sub(r"<.*?>|\[x]", "", card.description or "").replace("_", " ").split())
    keywords = set()
    while match := LEADING_KEYWORD.match(text):
        keywords.add(re.sub("[ -]", "_", match[1].lower()))
        text = text[match.end() :]
    return keywords, text


def tribe_named(name: str) -> list[str]:
    """The definitions spell tribes in several ways, such as MECHANICAL and ELEMENTALS."""
    return [tribe.lower() for tribe in Tribe.__members__ if name.startswith(tribe)]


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


def minion_row(card: Card, golden: Card | None, *, in_pool: bool) -> Row:
    plain = form_row(card)
    doubled = plain | {"id": None, "attack": 2 * card.atk, "health": 2 * card.health}
    tribes = tribe_named(card.race.name)
    own_tribe = [] if tribes == ["all"] else tribes
    return {
        "id": card.id,
        "name": card.name,
        "type": "minion",
        "tier": tags_of(card).get("TECH_LEVEL", 1),
        "tribes": tribes,
        "lobby_tribes": (lobby_tribes(card) or own_tribe) if in_pool else [],
        "in_pool": in_pool,
        "has_effect": bool(split_text(card)[1]),
        "plain": plain,
        "golden": form_row(golden) if golden else doubled,
    }


def effect_row(card: Card, card_type: str, *, free: bool = False) -> Row:
    return {
        "id": card.id,
        "name": card.name,
        "type": card_type,
        "cost": 0 if free else card.cost,
        "has_effect": True,
    }


def hero_row(card: Card) -> Row:
    return {
        "id": card.id,
        "name": card.name,
        "type": "hero",
        "lobby_tribes": lobby_tribes(card),
        "health": card.health,
        "power": card.hero_power,
    }


def rows(cards: dict[str, Card], sources: dict[str, Any]) -> Iterator[Row]:
    def tagged(tag: str) -> list[Card]:
        found = [card for card in cards.values() if tags_of(card).get(tag)]
        return sorted(
            (card for card in found if card.id not in sources["duplicates"]),
            key=lambda card: (tags_of(card).get("TECH_LEVEL", 0), card.name),
        )

    by_dbf_id = {card.dbf_id: card for card in cards.values()}
    for card in tagged("IS_BACON_POOL_MINION"):
        golden = by_dbf_id[tags_of(card)["BACON_TRIPLE_UPGRADE_MINION_ID"]]
        yield minion_row(card, golden, in_pool=True)
    for plain_id, golden_id in sources["outside_pool"].items():
        yield minion_row(cards[plain_id], cards[golden_id] if golden_id else None, in_pool=False)
    heroes = tagged("BACON_HERO_CAN_BE_DRAFTED")
    yield from map(hero_row, heroes)
    for power in [hero.hero_power for hero in heroes] + sources["powers"]:
        yield effect_row(cards[power], "power")
    for card in tagged(PRIZE_TAG):
        if card.type.name == "MINION":
            yield minion_row(card, None, in_pool=False)
        elif card.id not in sources["secrets"]:
            yield effect_row(card, "spell")
    for spell in sources["spells"]:
        yield effect_row(cards[spell], "spell", free=spell in sources["free"])
    yield from (effect_row(cards[secret], "secret") for secret in sources["secrets"])


def load_cards(version: str) -> dict[str, Card]:
    try:
        package = importlib.metadata.distribution("hearthstone-data")
        cardxml = importlib.import_module("hearthstone.cardxml")
    except ImportError:
        package = None
    if package is None or package.version != version:
        sys.exit(f"First run: pip install hearthstone hearthstone-data=={version}")
    # Without a path, the parser would download the latest patch.
    cards, _ = cardxml.load(path=str(package.locate_file("hearthstone_data/CardDefs.xml")))
    return dict(cards)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a patch's facts.json.")
    parser.add_argument("folder", type=Path, help="the patch's folder, with its sources.toml")
    folder = parser.parse_args().folder
    sources = tomllib.loads((folder / "sources.toml").read_text(encoding="utf-8"))
    version = sources["hearthstone_data"]
    cards = load_cards(version)
    table = list(rows(cards, sources))
    for row in table:
        if prize_tier := tags_of(cards[row["id"]]).get(PRIZE_TAG):
            row["prize_tier"] = prize_tier
        if tier := sources["tiers"].get(row["id"]):
            row["tier"] = tier
    lines = ",\n".join(map(json.dumps, table))
    head = f'"format": {FORMAT_VERSION}, "hearthstone_data": "{version}"'
    (folder / "facts.json").write_text(f'{{{head}, "cards": [\n{lines}\n]}}\n', encoding="utf-8")


if __name__ == "__main__":
    main()

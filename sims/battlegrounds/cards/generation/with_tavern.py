"""The cards of a patch that is played in whole lobbies, as the definitions of 2021 tag them."""

from collections.abc import Iterator
from typing import Any

from arenalab.sims.battlegrounds.cards.generation.definitions import (
    Card,
    Row,
    form_row,
    lobby_tribes,
    split_text,
    tags_of,
    tribe_named,
)

PRIZE_TAG = "BATTLEGROUNDS_DARKMOON_PRIZE_TURN"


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


def _plain_rows(cards: dict[str, Card], sources: dict[str, Any]) -> Iterator[Row]:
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


def rows(cards: dict[str, Card], sources: dict[str, Any]) -> list[Row]:
    table = list(_plain_rows(cards, sources))
    for row in table:
        if prize_tier := tags_of(cards[row["id"]]).get(PRIZE_TAG):
            row["prize_tier"] = prize_tier
        if tier := sources["tiers"].get(row["id"]):
            row["tier"] = tier
    return table

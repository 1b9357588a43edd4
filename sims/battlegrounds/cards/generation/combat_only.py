"""The cards of a patch that is only fought in, as Season 14's definitions tag them."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from arenalab.sims.battlegrounds.cards.generation.definitions import (
    Card,
    Row,
    form_row,
    lobby_tribes,
    tags_of,
    text_of,
    tribe_named,
)

# A text with none of these words cannot act in combat, unless the patch's folder says that it does.
COMBAT_WORDS = re.compile(
    r"Rally:|Deathrattles?\b(?! minion)|Avenge|(?<!outside )(?<!last )combat|have space|Secret:"
    r"|\battack(s|ing)?\b(?-i:(?<!Attack))|\bdie[sd]?\b|\bsummon|is Reborn|\bkills\b|\bloses\b"
    r"|(takes|deals) (\S+ )?damage(?!, rewind)|Also damages|hits to break|Once this|awakens"
    r"|you cast a (Tavern )?spell,|added to your hand|is played on|^Has |\. Has ",
    re.IGNORECASE,
)
TRINKET_SIZES = {11: "Lesser", 12: "Greater"}  # by the tag SPELL_SCHOOL
MOST_NUMBERS = 5  # a sixth is the id of a related card


def rows(cards: dict[str, Card], sources: dict[str, Any]) -> list[Row]:
    table = list(_Reader(cards, sources).rows())
    _tell_namesakes_apart(table, cards, sources["names"])
    return table


def _tell_namesakes_apart(table: list[Row], cards: dict[str, Card], names: dict[str, str]) -> None:
    """By the name in `sources.toml`, else by a trinket's size, else by the id."""

    def namesakes() -> list[Row]:
        counts = Counter((row["type"], row["name"]) for row in table)
        return [row for row in table if counts[row["type"], row["name"]] > 1]

    for row in table:
        row["name"] = names.get(row["id"], row["name"])
    for row in namesakes():
        if row["type"] == "trinket":
            row["name"] += f" ({TRINKET_SIZES[tags_of(cards[row['id']])['SPELL_SCHOOL']]})"
    for row in namesakes():
        row["name"] = f"{cards[row['id']].name} ({row['id']})"


def _numbers(card: Card) -> list[int]:
    tags = tags_of(card)
    numbers = [tags.get(f"TAG_SCRIPT_DATA_NUM_{nth + 1}", 0) for nth in range(MOST_NUMBERS)]
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers


class _Reader:
    def __init__(self, cards: dict[str, Card], sources: dict[str, Any]) -> None:
        self._cards, self._sources = cards, sources
        self._by_dbf_id = {card.dbf_id: card for card in cards.values()}
        self._tags = {card.id: tags_of(card) for card in cards.values()}

    def rows(self) -> Iterator[Row]:
        pool = [card for card in self._tagged("IS_BACON_POOL_MINION") if self._is_in_season(card)]
        heroes = self._tagged("BACON_HERO_CAN_BE_DRAFTED")
        powers = [self._power_of(hero) for hero in heroes] + self._listed("powers")
        trinkets = [
            card
            for card in self._solo()
            if card.type.name == "BATTLEGROUND_TRINKET" and "MagicItem" in card.id
        ]
        gifts = [c for c in self._solo() if self._is_gift(c)]
        minions = {card.id: card for card in (*pool, *self._listed("tokens"))}
        for card in (*pool, *powers, *trinkets):
            related = self._by_dbf_id.get(self._tags[card.id].get("BACON_EVOLUTION_CARD_ID"))
            if related and related.type.name == "MINION":
                plain = self._tags[related.id].get("BACON_TRIPLED_BASE_MINION_ID", 0)
                related = self._by_dbf_id.get(plain, related)
                minions.setdefault(related.id, related)
        secrets = self._listed("secrets")
        spells = [*self._tagged("IS_BACON_POOL_SPELL"), *self._listed("spells")]

        yield from (self._minion(card, in_pool=card in pool) for card in minions.values())
        yield from map(self._hero, heroes)
        yield from (self._card(card, "power") for card in powers)
        yield from (self._card(card, "trinket") for card in trinkets)
        yield from (self._card(card, "gift") | self._enchantments(card) for card in gifts)
        yield from (self._card(card, "secret") for card in secrets)
        for card in spells:
            if card not in secrets:  # in hand, a spell only takes up room
                yield self._card(card, "spell") | {"has_effect": False}

    def _solo(self) -> list[Card]:
        return [
            c for c in self._cards.values() if "IS_BACON_DUOS_EXCLUSIVE" not in self._tags[c.id]
        ]

    def _tagged(self, tag: str) -> list[Card]:
        found = [card for card in self._solo() if self._tags[card.id].get(tag) == 1]
        return sorted(found, key=lambda card: (self._tags[card.id].get("TECH_LEVEL", 0), card.name))

    def _listed(self, key: str) -> list[Card]:
        return [self._cards[card_id] for card_id in self._sources[key]]

    def _is_gift(self, card: Card) -> bool:
        return bool(card.id.startswith(self._sources["gift_prefix"]) and card.type.name == "SPELL")

    def _is_in_season(self, card: Card) -> bool:
        return not card.races or bool(set(self._tribes(card)) & set(self._sources["tribes"]))

    def _tribes(self, card: Card) -> list[str]:
        tribes = [tribe for race in card.races for tribe in tribe_named(race.name)]
        return self._sources["tribes"] if tribes == ["all"] else tribes

    def _power_of(self, hero: Card) -> Card:
        return self._by_dbf_id[self._tags[hero.id]["HERO_POWER"]]

    def _card(self, card: Card, card_type: str, *other_forms: Card) -> Row:
        texts = "\n".join(map(text_of, (card, *other_forms)))
        return {
            "id": card.id,
            "name": card.name,
            "type": card_type,
            "has_effect": bool(COMBAT_WORDS.search(text_of(card))),
            "text": hashlib.sha256(texts.encode()).hexdigest()[:8],
            "plain": {"id": card.id, "numbers": _numbers(card)},
        }

    def _minion(self, card: Card, *, in_pool: bool) -> Row:
        golden = self._by_dbf_id.get(self._tags[card.id].get("BACON_TRIPLE_UPGRADE_MINION_ID"))
        plain = form_row(card) | {"numbers": _numbers(card)}
        doubled = plain | {"id": None, "attack": 2 * card.atk, "health": 2 * card.health}
        return self._card(card, "minion", golden or card) | {
            "tier": self._tags[card.id].get("TECH_LEVEL", 1),
            "tribes": self._tribes(card),
            "lobby_tribes": lobby_tribes(card) if in_pool else [],
            "in_pool": in_pool,
            "plain": plain,
            "golden": form_row(golden) | {"numbers": _numbers(golden)} if golden else doubled,
        }

    def _hero(self, card: Card) -> Row:
        return {
            "id": card.id,
            "name": card.name,
            "type": "hero",
            "health": card.health,
            "armour": self._tags[card.id].get("ARMOR", 0),
            "power": self._power_of(card).id,
        }

    def _enchantments(self, gift: Card) -> Row:
        """Without those that only record the stats that the gift gave."""
        found = [self._cards.get(f"{gift.id}e{suffix}") for suffix in ("", 2, 3, 4)]
        ids = [c.id for c in found if c and not re.search(r"^\+\{|set to", text_of(c))]
        return {"enchantments": ids}

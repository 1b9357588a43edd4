"""The game's entities as a log leaves them, and the positions that they make up."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from hearthstone.enums import CardType, GameTag, Zone

from arenalab.sims.battlegrounds.formats.recorded.record import Card, Hero, Opening, Side, game_id

Packet = Any  # hslog has no type annotations

_KEYWORDS = {
    GameTag.TAUNT: "taunt",
    GameTag.DIVINE_SHIELD: "divine_shield",
    GameTag.POISONOUS: "poisonous",
    GameTag.REBORN: "reborn",
    GameTag.WINDFURY: "windfury",
    GameTag.MEGA_WINDFURY: "mega_windfury",
}
_MEGA = 3  # as the value of WINDFURY
_DEATHRATTLES = {
    "BOT_312e": "microbots",
    "TB_BaconUps_032e": "golden_microbots",
    "UNG_999t2e": "plants",
}
REFRESH_BUTTON = "TB_BaconShop_8p_Reroll_Button"
_BUY_BUTTON = "TB_BaconShop_DragBuy"
_UPGRADE_BUTTON = "TB_BaconShopTechUp"
_BOB = "TB_BaconShopBob"


class Entity:
    """A card, a player or the game. A tag that was never set is 0."""

    def __init__(self) -> None:
        self.card_id = ""
        self.tags: dict[int, int] = {}

    def __getitem__(self, tag: int) -> int:
        return int(self.tags.get(tag, 0))


class Entities:
    """The log shows two players: the human, and Bob, who also stands in for each opponent."""

    def __init__(self, created: Packet, names: Mapping[str, str]) -> None:
        self._names = names
        self._entities: dict[int, Entity] = defaultdict(Entity)
        self._live: dict[int, Entity] = {}  # those that a position can show, a few of thousands
        self.game = self._entities[created.entity]
        self.game.tags.update(created.tags)
        self.bob, self.human = Entity(), Entity()
        for player in created.players:
            entity = self.bob if dict(player.tags).get(GameTag.BACON_DUMMY_PLAYER) else self.human
            entity.tags.update(player.tags)
            self._entities[_number(player.entity)] = entity
        self._entities[0] = self.bob  # hslog cannot place some of the names that Bob goes by

    def __getitem__(self, reference: Packet) -> Entity:
        return self._entities[_number(reference)]

    def update(self, reference: Packet, tags: list[tuple[int, int]]) -> Entity:
        number = _number(reference)
        entity = self._entities[number]
        entity.tags.update(tags)
        if entity[GameTag.ZONE] in (Zone.PLAY, Zone.HAND, Zone.SECRET):
            self._live[number] = entity
        else:
            self._live.pop(number, None)
        return entity

    def sweep_tavern(self) -> None:
        """Later builds do not always log that the offers leave before a battle."""
        offers = self.minions(self.bob)
        for number in [number for number, entity in self._live.items() if entity in offers]:
            self.update(number, [(GameTag.ZONE, Zone.REMOVEDFROMGAME)])

    def game_id(self) -> str:
        """From the other seats' heroes. One that has transformed gains a "t" on its id."""
        heroes = {
            (entity[GameTag.PLAYER_ID], re.sub(r"(?<=\d)t$", "", entity.card_id))
            for entity in self._entities.values()
            if entity[GameTag.PLAYER_LEADERBOARD_PLACE]
            and entity[GameTag.PLAYER_ID] not in (0, self.human[GameTag.PLAYER_ID])
        }
        return game_id(self.game[GameTag.ENTITY_ID], self.human[GameTag.PLAYER_ID], sorted(heroes))

    def hero_of(self, player: Entity) -> Entity:
        return self[player[GameTag.HERO_ENTITY]]

    def facing_an_opponent(self) -> bool:
        return not self.hero_of(self.bob).card_id.startswith(_BOB)

    def minions(self, player: Entity) -> list[Entity]:
        return self._held(player, Zone.PLAY, CardType.MINION)

    def secrets(self, player: Entity) -> list[Entity]:
        return self._held(player, Zone.SECRET)

    def tier(self, player: Entity) -> int:
        return self.hero_of(player)[GameTag.PLAYER_TECH_LEVEL] or 1

    def tavern(self) -> tuple[Card, ...]:
        return tuple(map(self.card, self.minions(self.bob)))

    def opening(self, power_uses: int) -> Opening:
        human, hero = self.human, self.hero_of(self.human)
        hand = self._held(human, Zone.HAND)
        gold = human[GameTag.RESOURCES] + human[GameTag.TEMP_RESOURCES]
        health = hero[GameTag.HEALTH] + hero[GameTag.ARMOR] - hero[GameTag.DAMAGE]
        return Opening(
            tier=self.tier(human),
            upgrade_cost=self._cost(_UPGRADE_BUTTON) or 0,
            tavern=self.tavern(),
            board=tuple(map(self.card, self.minions(human))),
            hand=tuple(self.card(e) for e in hand if e[GameTag.CARDTYPE] != CardType.HERO),
            hero=self._hero(human),
            power_uses=power_uses,
            secrets=tuple(map(self.card, self.secrets(human))),
            health=max(1, health),
            gold=max(0, gold - human[GameTag.RESOURCES_USED]),
            minion_cost=self._cost(_BUY_BUTTON),
            refresh_cost=self._cost(REFRESH_BUTTON),
        )

    def side(self, player: Entity) -> Side:
        powers = self._held(player, Zone.PLAY, CardType.HERO_POWER)
        return Side(
            tier=self.tier(player),
            board=tuple(map(self.card, self.minions(player))),
            hero=self._hero(player),
            power_armed=any(power[GameTag.BACON_HERO_POWER_ACTIVATED] for power in powers),
            secrets=tuple(map(self.card, self.secrets(player))),
        )

    def card(self, entity: Entity) -> Card:
        card_id, name = entity.card_id, self._names.get(entity.card_id)
        if entity[GameTag.CARDTYPE] != CardType.MINION:
            number = entity[GameTag.TAG_SCRIPT_DATA_NUM_1]
            is_tier = entity[GameTag.ZONE] == Zone.HAND and 1 <= number <= 6
            return Card(id=card_id, name=name, discovers=number if is_tier else None)
        keywords = {word for tag, word in _KEYWORDS.items() if entity[tag]}
        if entity[GameTag.WINDFURY] == _MEGA:
            keywords = keywords - {"windfury"} | {"mega_windfury"}
        return Card(
            id=card_id,
            name=name,
            attack=entity[GameTag.ATK],
            health=max(1, entity[GameTag.HEALTH] - entity[GameTag.DAMAGE]),
            golden=bool(entity[GameTag.PREMIUM]),
            keywords=tuple(sorted(keywords)),
            deathrattles=tuple(
                _DEATHRATTLES[other.card_id]
                for other in self._live.values()
                if other.card_id in _DEATHRATTLES and self[other[GameTag.ATTACHED]] is entity
            ),
        )

    def _hero(self, player: Entity) -> Hero:
        hero = self.card(self.hero_of(player))
        for power in self._held(player, Zone.PLAY, CardType.HERO_POWER):
            return Hero(card=hero, power=self.card(power), power_cost=power[GameTag.COST])
        return Hero(card=hero)

    def _cost(self, button: str) -> int | None:
        shown = reversed(self._held(self.human, Zone.PLAY))  # the newest, if old ones linger
        return next((e[GameTag.COST] for e in shown if e.card_id.startswith(button)), None)

    def _held(self, player: Entity, zone: int, card_type: int | None = None) -> list[Entity]:
        held = [
            entity
            for entity in self._live.values()
            if (entity[GameTag.CONTROLLER], entity[GameTag.ZONE])
            == (player[GameTag.CONTROLLER], zone)
            and card_type in (None, entity[GameTag.CARDTYPE])
        ]
        return sorted(held, key=lambda entity: entity[GameTag.ZONE_POSITION])


def _number(reference: Packet) -> int:
    """hslog refers to a player by an object, and to anything else by its number."""
    return getattr(reference, "entity_id", reference) or 0

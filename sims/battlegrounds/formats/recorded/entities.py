"""The game's entities as a log leaves them, and the positions that they make up."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from hearthstone.enums import CardType, GameTag, Zone

from arenalab.sims.battlegrounds.formats.recorded import counters
from arenalab.sims.battlegrounds.formats.recorded.record import Card, Hero, Opening, Side, game_id

Packet = Any  # hslog has no type annotations

_KEYWORDS = {
    GameTag.TAUNT: "taunt",
    GameTag.DIVINE_SHIELD: "divine_shield",
    GameTag.POISONOUS: "poisonous",
    GameTag.REBORN: "reborn",
    GameTag.WINDFURY: "windfury",
    GameTag.MEGA_WINDFURY: "mega_windfury",
    GameTag.VENOMOUS: "venomous",
    GameTag.STEALTH: "stealth",
}
_MEGA = 3  # as the value of WINDFURY
_DEATHRATTLES = {
    "BOT_312e": "microbots",
    "TB_BaconUps_032e": "golden_microbots",
    "UNG_999t2e": "plants",
}
REFRESH_BUTTON = "TB_BaconShop_8p_Reroll_Button"
BUY_BUTTON = "TB_BaconShop_DragBuy"
UPGRADE_BUTTON = "TB_BaconShopTechUp"
_BOB = "TB_BaconShopBob"
_EMPTY_TRINKET = "BG30_Trinket_"
_SLEEPING_DEITY = "BG_OldGod"  # a secret
# By the number in the game's database.
_DEITIES = {130610: "BGFYM_000", 132532: "BGFYM_011", 134633: "BGFYM_000_G", 134634: "BGFYM_011_G"}
_GEMS = ("BG20_GEMe2", "BG20_GEMe")  # a minion that has both shows the same gems in each
_CATHEDRAL = "BG30_MagicItem_434"  # its sixth number says that it has acted this turn
_GIFT = "BG36_MidGameEffect_000t"
_NUMBERS = (GameTag.TAG_SCRIPT_DATA_NUM_1, GameTag.TAG_SCRIPT_DATA_NUM_2)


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
        self._attachments: dict[Entity, dict[int, Entity]] = defaultdict(dict)  # by their host
        self._cards: dict[Card, Card] = {}  # a game's positions repeat the same few
        self._leaderboard: dict[int, Entity] = {}  # the heroes, by seat
        self.power_uses = 0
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
        old_host = entity.tags.get(GameTag.ATTACHED)
        entity.tags.update(tags)
        is_live = entity[GameTag.ZONE] in (Zone.PLAY, Zone.HAND, Zone.SECRET)
        host = entity.tags.get(GameTag.ATTACHED) if is_live else None
        if old_host and old_host != host:
            self._attachments[self._entities[old_host]].pop(number, None)
        if host:
            self._attachments[self._entities[host]][number] = entity
        if is_live and entity[GameTag.CARDTYPE] != CardType.ENCHANTMENT:
            self._live[number] = entity
        else:
            self._live.pop(number, None)
        if entity[GameTag.PLAYER_LEADERBOARD_PLACE] and entity[GameTag.PLAYER_ID]:
            self._leaderboard.setdefault(entity[GameTag.PLAYER_ID], entity)
        return entity

    def sweep(self, *players: Entity) -> None:
        """Not every log has the offers leave before a battle, or the fighters after it."""
        minions = [minion for player in players for minion in self.minions(player)]
        for number in [number for number, entity in self._live.items() if entity in minions]:
            self.update(number, [(GameTag.ZONE, Zone.REMOVEDFROMGAME)])

    def were_copied(self, minions: Sequence[Entity]) -> bool:
        originals = {entity[GameTag.COPIED_FROM_ENTITY_ID] for entity in self._entities.values()}
        return any(self._entities.get(number) in minions for number in originals)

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
        return [e for e in self._held(player, Zone.SECRET) if e.card_id != _SLEEPING_DEITY]

    def hand(self, player: Entity) -> list[Entity]:
        return [e for e in self._held(player, Zone.HAND) if e[GameTag.CARDTYPE] != CardType.HERO]

    def damage_cap(self) -> int | None:
        is_on = self.game.tags.get(GameTag.BACON_COMBAT_DAMAGE_CAP_ENABLED, 1)
        return self.game[GameTag.BACON_COMBAT_DAMAGE_CAP] * is_on or None

    def tier(self, player: Entity) -> int:
        return self.hero_of(player)[GameTag.PLAYER_TECH_LEVEL] or 1

    def tavern(self) -> tuple[Card, ...]:
        return tuple(map(self.card, self.minions(self.bob)))

    def opening(self, choices: Sequence[Entity] = ()) -> Opening:
        human, offers = self.human, self.minions(self.bob)
        powers = self._held(human, Zone.PLAY, CardType.HERO_POWER)
        rivals = [e for seat, e in self._leaderboard.items() if seat != human[GameTag.PLAYER_ID]]
        gold = human[GameTag.RESOURCES] + human[GameTag.TEMP_RESOURCES]
        return Opening(
            tier=self.tier(human),
            upgrade_cost=self._cost(UPGRADE_BUTTON) or 0,
            tavern=self.tavern(),
            board=tuple(map(self.card, self.minions(human))),
            hand=tuple(map(self.card, self.hand(human))),
            hero=self._hero(human),
            power_uses=self.power_uses,
            power_used=any(power[GameTag.EXHAUSTED] for power in powers),
            frozen=bool(offers) and all(offer[GameTag.FROZEN] for offer in offers),
            choices=tuple(map(self.card, choices)),
            rivals=tuple(sorted(health for health in map(_health, rivals) if health > 0)),
            secrets=tuple(map(self.card, self.secrets(human))),
            health=max(1, _health(self.hero_of(human))),
            gold=max(0, gold - human[GameTag.RESOURCES_USED]),
            minion_cost=self._cost(BUY_BUTTON),
            refresh_cost=self._cost(REFRESH_BUTTON),
        )

    def side(self, player: Entity) -> Side:
        powers = self._held(player, Zone.PLAY, CardType.HERO_POWER)
        trinkets = self._held(player, Zone.PLAY, CardType.BATTLEGROUND_TRINKET)
        hand = self._held(player, Zone.HAND, CardType.MINION)
        return Side(
            tier=self.tier(player),
            board=tuple(map(self.card, self.minions(player))),
            hero=self._hero(player),
            power_armed=any(power[GameTag.BACON_HERO_POWER_ACTIVATED] for power in powers),
            secrets=tuple(map(self.card, self.secrets(player))),
            health=max(0, _health(self.hero_of(player))) or None,  # a ghost has none
            hand=tuple(map(self.card, hand)),
            trinkets=tuple(self._trinket(e) for e in trinkets if _EMPTY_TRINKET not in e.card_id),
            deity=self._deity(player),
            counters=self._counters(player),
        )

    def card(self, entity: Entity) -> Card:
        card_id, name = entity.card_id, self._names.get(entity.card_id)
        if entity[GameTag.CARDTYPE] != CardType.MINION:
            number = entity[GameTag.TAG_SCRIPT_DATA_NUM_1]
            is_tier = entity[GameTag.ZONE] == Zone.HAND and 1 <= number <= 6
            card = Card(id=card_id, name=name, discovers=number if is_tier else None)
            return self._cards.setdefault(card, card)
        keywords = {word for tag, word in _KEYWORDS.items() if entity[tag]}
        if entity[GameTag.WINDFURY] == _MEGA:
            keywords = keywords - {"windfury"} | {"mega_windfury"}
        enchantments = [other.card_id for other in self._attached(entity)]
        card = Card(
            id=card_id,
            name=name,
            attack=entity[GameTag.ATK],
            health=max(1, entity[GameTag.HEALTH] - entity[GameTag.DAMAGE]),
            golden=bool(entity[GameTag.PREMIUM]),
            keywords=tuple(sorted(keywords)),
            deathrattles=tuple(_DEATHRATTLES[e] for e in enchantments if e in _DEATHRATTLES),
            gifts=tuple(dict.fromkeys(e for e in enchantments if e.startswith(_GIFT))),
            gems=self._gems(entity),
        )
        return self._cards.setdefault(card, card)

    def _gems(self, minion: Entity) -> tuple[int, int] | None:
        for card_id in _GEMS:
            if gems := [other for other in self._attached(minion) if other.card_id == card_id]:
                attack, health = (max(0, sum(gem[tag] for gem in gems)) for tag in _NUMBERS)
                return attack, health
        return None

    def _trinket(self, trinket: Entity) -> Card:
        left = trinket.tags.get(GameTag.TAG_SCRIPT_DATA_NUM_1)
        if trinket.card_id == _CATHEDRAL and trinket[GameTag.TAG_SCRIPT_DATA_NUM_6]:
            left = 0
        return self.card(trinket).model_copy(update={"left": left})

    def _attached(self, entity: Entity) -> list[Entity]:
        return list(self._attachments.get(entity, {}).values())

    def _counters(self, player: Entity) -> dict[str, int]:
        found = {name: self._player_tag(player, tag) for name, tag in counters.PLAYER_TAGS.items()}
        for enchantment in self._attached(player):
            names = counters.ENCHANTMENTS.get(enchantment.card_id, ())
            for name, tag in zip(names, _NUMBERS, strict=False):
                found[name] = max(found.get(name, 0), enchantment[tag])
        return {name: count for name, count in found.items() if count > 0}

    def _player_tag(self, player: Entity, tag: int) -> int:
        """Bob's own tags may be left over from an earlier opponent."""
        attached = self._attached(player) if player is self.bob else []
        carriers = [e for e in attached if e.card_id == counters.CARRIER and tag in e.tags]
        return (carriers[-1] if carriers else player)[tag]

    def _deity(self, player: Entity) -> Card | None:
        for secret in self._held(player, Zone.SECRET):
            if secret.card_id == _SLEEPING_DEITY:
                own = secret[GameTag.BACON_EVOLUTION_CARD_ID]
                number = own or self.game[GameTag.BACON_GLOBAL_OLD_GOD_DBID]
                return Card(
                    id=_DEITIES.get(number, _SLEEPING_DEITY),
                    attack=self._player_tag(player, GameTag.BACON_OLD_GOD_ATTACK) or None,
                    health=self._player_tag(player, GameTag.BACON_OLD_GOD_HEALTH) or None,
                )
        return None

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


def _health(hero: Entity) -> int:
    return hero[GameTag.HEALTH] + hero[GameTag.ARMOR] - hero[GameTag.DAMAGE]


def _number(reference: Packet) -> int:
    """hslog refers to a player by an object, and to anything else by its number."""
    return getattr(reference, "entity_id", reference) or 0

"""Following a log's packets from turn to turn. Power.log and HSReplay give the same packets.

The game's own turn counter is odd in a recruit phase and even in the battle after it.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from hearthstone.enums import BlockType, CardType, GameTag, PlayState, State, Step, Zone
from hslog import packets
from pydantic import ValidationError

from arenalab.sims.battlegrounds.formats.recorded.entities import (
    REFRESH_BUTTON,
    Entities,
    Entity,
    Packet,
)
from arenalab.sims.battlegrounds.formats.recorded.limits import MAX_REFRESHES
from arenalab.sims.battlegrounds.formats.recorded.moves import MoveReader
from arenalab.sims.battlegrounds.formats.recorded.names import worth_keeping
from arenalab.sims.battlegrounds.formats.recorded.record import (
    Battle,
    Card,
    Ending,
    Game,
    Reading,
    Refresh,
    Side,
    Turn,
)

_TAVERN_IS_SHOWN = 1  # as the value of BOARD_VISUAL_STATE


def follow(
    tree: Packet, names: Mapping[str, str], subject: str, *, truncated: bool = False, **labels: Any
) -> Reading:
    """The game that a packet tree tells, or a note about `subject` that says why there is none.

    `labels` are fields of `Game`. A `truncated` log is one that the client cut here.
    """
    created = next(iter(tree), None)
    if not isinstance(created, packets.CreateGame) or len(created.players) < 2:
        return Reading([], [f"{subject} stops before its players are listed."])
    table = Entities(created, worth_keeping(names))
    if not table.bob.tags:
        return Reading([], [f"{subject} is not a game of Battlegrounds."])
    if table.human[GameTag.BACON_DUO_TEAM_ID]:
        return Reading([], [f"{subject} is a game of Duos, which ArenaLab does not model."])
    follower, notes = _Follower(table), []
    try:
        for packet, block_ends in _in_order(tree):
            (follower.leave if block_ends else follower.take)(packet)
        follower.end_turn()
    except ValidationError as error:
        part = str(error.errors()[0]["loc"][0]).replace("_", " ")
        notes.append(
            f"{subject} is read up to turn {follower.number}, where its {part} is beyond what "
            "the engine can hold."
        )
    if not follower.turns:
        return Reading([], notes or [f"{subject} ends before its first turn."])
    turns = tuple(follower.turns.values())
    printed = tuple(follower.printed[card_id] for card_id in sorted(follower.printed))
    ending: Ending = "finished" if _is_over(table) else "truncated" if truncated else "cut_off"
    game = Game(game_id=follower.game_id, turns=turns, printed=printed, ending=ending, **labels)
    return Reading([game], notes)


def _is_over(table: Entities) -> bool:
    """For the player, who may have left a game that went on."""
    outcomes = PlayState.WON, PlayState.LOST, PlayState.TIED, PlayState.CONCEDED
    return table.game[GameTag.STATE] == State.COMPLETE or table.human[GameTag.PLAYSTATE] in outcomes


def build_number(text: str) -> int | None:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else None


def _in_order(tree: Packet) -> Iterator[tuple[Packet, bool]]:
    """Each packet, and each finished block once more at its end. A damaged log nests deeply."""
    open_blocks = [(None, iter(tree.packets))]
    while open_blocks:
        block, rest = open_blocks[-1]
        if (packet := next(rest, None)) is None:
            open_blocks.pop()
            if isinstance(block, packets.Block) and block.ended:
                yield block, True
            continue
        yield packet, False
        if hasattr(packet, "packets"):
            open_blocks.append((packet, iter(packet.packets)))


class _Follower:
    def __init__(self, table: Entities) -> None:
        self.table = table
        self.turns: dict[int, Turn] = {}
        self.game_id = ""
        self.printed: dict[str, Card] = {}
        self._joined_mid_turn = table.game[GameTag.TURN] > 0
        self._begin_turn()

    def _begin_turn(self) -> None:
        self.number = (self.table.game[GameTag.TURN] + 1) // 2
        self._turn: dict[str, Any] = {"refreshes": []}
        self._moves = MoveReader(self.table)
        self._opponent_arrived = False
        self._sides: dict[Entity, Side] = {}
        self._line_ups: dict[Entity, list[Entity]] = {}
        self._secrets: list[Entity] = []
        self._hidden_hand: list[Entity] = []
        self._damage_cap: int | None = None
        self._attacks_began = False
        self._outcome: dict[str, Any] = {}

    def end_turn(self) -> None:
        if not (self.number and self.game_id):
            return
        if self._sides:
            # The opponent's secrets are hidden as the battle begins, and show when they fire.
            revealed = tuple(map(self.table.card, self._secrets))
            self._amend(self.table.bob, secrets=revealed)
            player, opponent = self._sides.values()
            self._turn["battle"] = Battle(
                player=player, opponent=opponent, damage_cap=self._damage_cap, **self._outcome
            )
        moves = tuple(self._moves.moves)
        self.turns[self.number] = Turn(number=self.number, moves=moves, **self._turn)

    @property
    def _recruiting(self) -> bool:
        return self.table.game[GameTag.TURN] % 2 == 1

    def take(self, packet: Packet) -> None:
        if isinstance(packet, packets.FullEntity | packets.ShowEntity | packets.ChangeEntity):
            entity = self.table.update(packet.entity, packet.tags)
            entity.card_id = packet.card_id or entity.card_id
            if entity[GameTag.CARDTYPE] == CardType.MINION:
                self._meet_minion(entity, is_new=isinstance(packet, packets.FullEntity))
            return
        if self._joined_mid_turn and not isinstance(packet, packets.CreateGame):
            self._join()
        if isinstance(packet, packets.TagChange):
            self._change(self.table.update(packet.entity, [(packet.tag, packet.value)]), packet)
        elif isinstance(packet, packets.HideEntity):
            self.table.update(packet.entity, [(GameTag.ZONE, packet.zone)])
        elif isinstance(packet, packets.Block) and packet.packets:
            self._enter(self.table[packet.entity], packet)
        elif isinstance(packet, packets.Choices):
            self._moves.offer(packet)
        elif isinstance(packet, packets.ChosenEntities) and self._recruiting and self.game_id:
            self._moves.choose(packet)

    def _meet_minion(self, minion: Entity, is_new: bool) -> None:
        """A new offer has its printed stats. An opponent's hand shows only as it acts."""
        if minion in self._hidden_hand:
            self._hidden_hand.remove(minion)
            hand = (*self._sides[self.table.bob].hand, self.table.card(minion))
            self._amend(self.table.bob, hand=hand)
        is_bobs = minion[GameTag.CONTROLLER] == self.table.bob[GameTag.CONTROLLER]
        is_offer = self._recruiting and is_bobs and minion[GameTag.ZONE] == Zone.PLAY
        if is_new and is_offer and not self._joined_mid_turn and minion.card_id not in self.printed:
            stats = self.table.card(minion).model_dump(include={"id", "attack", "health"})
            self.printed[minion.card_id] = Card(**stats)

    def leave(self, block: Packet) -> None:
        source = self.table[block.entity]
        refreshed = block.type == BlockType.PLAY and source.card_id == REFRESH_BUTTON
        if refreshed and len(self._turn["refreshes"]) < MAX_REFRESHES:
            tier = self.table.tier(self.table.human)
            self._turn["refreshes"].append(Refresh(tier=tier, tavern=self.table.tavern()))

    def _join(self) -> None:
        """A reconnect or a spectator starts with all entities as they stand."""
        self._joined_mid_turn = False
        self.game_id = self.table.game_id()
        acting = self._recruiting and self.table.game[GameTag.STEP] == Step.MAIN_ACTION
        if acting and not self.table.human[GameTag.NUM_OPTIONS_PLAYED_THIS_TURN]:
            self._open()

    def _open(self) -> None:
        self.game_id = self.game_id or self.table.game_id()
        self._turn["opening"] = self.table.opening()

    def _change(self, entity: Entity, change: Packet) -> None:
        table, tag, value = self.table, change.tag, change.value
        if entity is table.game:
            if tag == GameTag.TURN and (value + 1) // 2 != self.number:
                self._end_battle()
                self.end_turn()
                self._begin_turn()
            elif tag == GameTag.TURN:
                table.sweep(table.bob)
            elif tag == GameTag.STEP and self._recruiting:
                if value == Step.MAIN_ACTION and "opening" not in self._turn:
                    self._open()
                elif value == Step.MAIN_END:
                    self._moves.end_turn()
            elif tag == GameTag.STEP:
                self._begin_battle()
            elif tag == GameTag.BOARD_VISUAL_STATE and value == _TAVERN_IS_SHOWN:
                self._end_battle()
        elif entity is table.bob and tag == GameTag.HERO_ENTITY and not self._recruiting:
            self._opponent_arrived |= table.facing_an_opponent()
            if not table.facing_an_opponent():
                self._clear_table()
        elif tag == GameTag.REBORN and value and not self._attacks_began:
            self._note_reborn(entity)

    def _enter(self, source: Entity, block: Packet) -> None:
        table, kind = self.table, source[GameTag.CARDTYPE]
        is_humans = source[GameTag.CONTROLLER] == table.human[GameTag.CONTROLLER]
        if self._recruiting:
            self._moves.enter(block)
            if kind == CardType.HERO_POWER and is_humans:
                self._turn["power_acted"] = True
                table.power_uses += block.type == BlockType.PLAY
        elif kind == CardType.HERO_POWER and self._sides:
            self._amend(table.human if is_humans else table.bob, power_acted=True)
        elif block.type == BlockType.ATTACK:
            self._begin_battle()
            self._attacks_began = True
            if kind == CardType.HERO and not self._outcome:
                result = "win" if is_humans else "loss"
                damage = min(source[GameTag.ATK], self._damage_cap or source[GameTag.ATK])
                self._outcome = {"result": result, "damage": damage}

    def _begin_battle(self) -> None:
        """Called at the first step after the opponent came, when auras have caught up."""
        if self._opponent_arrived and not self._sides:
            players = (self.table.human, self.table.bob)
            self._sides = {player: self.table.side(player) for player in players}
            self._line_ups = {player: self.table.minions(player) for player in players}
            self._secrets = self.table.secrets(self.table.bob)
            self._hidden_hand = [e for e in self.table.hand(self.table.bob) if not e.card_id]
            self._damage_cap = self.table.damage_cap()

    def _end_battle(self) -> None:
        if self._sides and not self._outcome:
            self._outcome = {"result": "tie", "damage": 0}

    def _clear_table(self) -> None:
        """Some replays log neither deaths nor that the fighters leave before Bob returns."""
        fighters = (minion for line_up in self._line_ups.values() for minion in line_up)
        if left := [minion for minion in fighters if minion[GameTag.ZONE] == Zone.PLAY]:
            self.table.sweep(self.table.bob)
            if self.table.were_copied(left):  # the copies are the warband from now on
                self.table.sweep(self.table.human)

    def _note_reborn(self, minion: Entity) -> None:
        """The Lich King's gift shows only as the battle starts, and the engine expects it given."""
        for player, line_up in self._line_ups.items():
            if minion in line_up:
                board = list(self._sides[player].board)
                card = board[place := line_up.index(minion)]
                keywords = tuple(sorted({*(card.keywords or ()), "reborn"}))
                board[place] = card.model_copy(update={"keywords": keywords})
                self._amend(player, board=tuple(board))

    def _amend(self, player: Entity, **fields: Any) -> None:
        self._sides[player] = self._sides[player].model_copy(update=fields)

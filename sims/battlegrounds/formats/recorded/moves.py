"""The player's moves in a recruit phase, each with the position in which it was made."""

from contextlib import suppress
from typing import Any

from hearthstone.enums import BlockType, CardType, ChoiceType, GameTag, Zone
from hslog import packets
from pydantic import ValidationError

from arenalab.sims.battlegrounds.formats.recorded.entities import (
    BUY_BUTTON,
    REFRESH_BUTTON,
    UPGRADE_BUTTON,
    Entities,
    Entity,
    Packet,
)
from arenalab.sims.battlegrounds.formats.recorded.limits import MAX_MOVES
from arenalab.sims.battlegrounds.formats.recorded.record import Move

_BUTTONS = {
    BUY_BUTTON: "buy",
    "TB_BaconShop_DragSell": "sell",
    REFRESH_BUTTON: "refresh",
    "TB_BaconShopLockAll_Button": "freeze",
    UPGRADE_BUTTON: "upgrade",
}


class MoveReader:
    """Is shown one turn's blocks and choices, each before it has changed the table."""

    def __init__(self, table: Entities) -> None:
        self._table = table
        self._options: list[Packet] = []
        self.moves: list[Move] = []

    def enter(self, block: Packet) -> None:
        table, source = self._table, self._table[block.entity]
        if source[GameTag.CONTROLLER] != table.human[GameTag.CONTROLLER]:
            return  # the player may also drag Bob's offers about
        if block.type == BlockType.MOVE_MINION:
            position = _place_given(block, table)
            if position not in (None, source[GameTag.ZONE_POSITION] - 1):
                self._add("move", source, position=position)
        elif block.type == BlockType.PLAY:
            self._play(source, table[block.target] if block.target else None, block)

    def offer(self, choices: Packet) -> None:
        self._options = choices.choices if choices.type == ChoiceType.GENERAL else []

    def choose(self, chosen: Packet) -> None:
        options = [self._table[option] for option in self._options]
        for card in map(self._table.__getitem__, chosen.choices):
            if card in options:
                self._add("choose", card, options, source=options.index(card))
        self._options = []

    def end_turn(self) -> None:
        if not (self.moves and self.moves[-1].action == "end_turn"):
            self._add("end_turn")

    def _play(self, source: Entity, target: Entity | None, block: Packet) -> None:
        table = self._table
        button = next((_BUTTONS[b] for b in _BUTTONS if source.card_id.startswith(b)), None)
        if button:
            self._add(button, target)
        elif source[GameTag.ZONE] != Zone.HAND:
            self._add("power", source, **self._aim(target))
        elif source[GameTag.CARDTYPE] != CardType.MINION:
            self._add("play", source, **self._aim(target))
        else:
            position = _place_given(block, table) or 0
            board = table.minions(table.human)
            if position < len(board) and _is_absorbed(block, table):
                self._add("magnetise", source, **self._aim(board[position]))
            else:
                self._add("play", source, position=position, **self._aim(target))

    def _aim(self, target: Entity | None) -> dict[str, Any]:
        if target is None:
            return {}
        return {
            "target": self._table.card(target),
            "target_place": max(0, target[GameTag.ZONE_POSITION] - 1),
            "target_in_tavern": target[GameTag.CONTROLLER] == self._table.bob[GameTag.CONTROLLER],
        }

    def _add(
        self,
        action: Any,
        card: Entity | None = None,
        options: list[Entity] | None = None,
        **fields: Any,
    ) -> None:
        """A position that the engine cannot hold is left out, and the move is kept."""
        if len(self.moves) >= MAX_MOVES:
            return
        if card:
            place = max(0, card[GameTag.ZONE_POSITION] - 1)
            fields = {"card": self._table.card(card), "source": place} | fields
        with suppress(ValidationError):
            fields["before"] = self._table.opening(options or ())
        self.moves.append(Move(action=action, **fields))


def _changes(block: Packet, table: Entities, tag: int) -> list[int]:
    """The values that the block, and the blocks right inside it, give to a tag of its own card."""
    inner = (p for packet in block.packets for p in getattr(packet, "packets", [packet]))
    return [
        int(packet.value)
        for packet in inner
        if isinstance(packet, packets.TagChange)
        and packet.tag == tag
        and table[packet.entity] is table[block.entity]
    ]


def _place_given(block: Packet, table: Entities) -> int | None:
    """The first place that the card takes on the board. Its tokens may then push it aside."""
    return next(
        (place - 1 for place in _changes(block, table, GameTag.ZONE_POSITION) if place > 0), None
    )


def _is_absorbed(block: Packet, table: Entities) -> bool:
    """Whether a minion left the board as it came, for the Mech on its right.

    Some builds do not log the Magnetic tag. A triple also takes a minion away, but not in a block
    of the minion's own.
    """
    minion = table[block.entity]
    if minion[GameTag.MAGNETIC]:
        return _changes(block, table, GameTag.ZONE)[-1:] != [Zone.PLAY]
    inner = (p for p in block.packets if isinstance(p, packets.Block) and table[p.entity] is minion)
    own = (part for part in inner if part.type == BlockType.POWER)
    return any(Zone.SETASIDE in _changes(part, table, GameTag.ZONE) for part in own)

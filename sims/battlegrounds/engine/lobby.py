"""A game of Battlegrounds. This view is for clarity; code that must be fast works on `.c`."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.minion import Minion, make_minion, read_minion
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH, Patch, load_patch
from arenalab.sims.errors import IllegalActionError, InputError

NO_TARGET: int = lib.NO_TARGET


class Kind(IntEnum):
    END_TURN = lib.ACT_END_TURN
    BUY = lib.ACT_BUY
    SELL = lib.ACT_SELL
    PLAY = lib.ACT_PLAY
    MAGNETISE = lib.ACT_MAGNETISE
    MOVE = lib.ACT_MOVE
    REFRESH = lib.ACT_REFRESH
    FREEZE = lib.ACT_FREEZE
    UPGRADE = lib.ACT_UPGRADE
    POWER = lib.ACT_POWER
    CHOOSE = lib.ACT_CHOOSE


class Action(NamedTuple):
    """See `enum ActionKind` in `csrc/include/lobby.h`. Places count from 0, left to right."""

    kind: Kind
    source: int = 0
    position: int = 0
    target: int = NO_TARGET


def in_tavern(offer: int) -> int:
    """The target that stands for an offer. A minion on the board is its own position."""
    return int(lib.TAVERN_TARGET) + offer


class Lobby:
    """With `hero_choices=0` there are no heroes, and the game opens at turn 1."""

    def __init__(
        self,
        seed: int,
        *,
        seats: int = 8,
        hero_choices: int = 4,
        tribes: Tribe | None = None,
        last_turn: int = lib.DEFAULT_LAST_TURN,
        patch: Patch | str = DEFAULT_PATCH,
    ) -> None:
        for name, value, least, most in (
            ("seed", seed, 0, 2**64 - 1),
            ("seats", seats, 1, lib.MAX_SEATS),
            ("hero_choices", hero_choices, 0, lib.MAX_CHOICES),
            ("last_turn", last_turn, 1, 255),
        ):
            if not least <= value <= most:
                raise InputError(f"{name} is {value}, and must be {least} to {most}.")
        self.patch = load_patch(patch) if isinstance(patch, str) else patch
        self.c: CData = ffi.new("Lobby *")
        options = (seats, hero_choices, tribes or 0, last_turn)
        lib.bg_start_lobby(self.c, self.patch.c, options, seed)

    @property
    def seats(self) -> list["Seat"]:
        return [Seat(self, index) for index in range(self.c.seat_count)]

    @property
    def turn(self) -> int:
        return int(self.c.turn)

    @property
    def over(self) -> bool:
        return bool(self.c.over)

    @property
    def tribes(self) -> Tribe:
        return Tribe(self.c.tribes)

    def copies_in_pool(self, name: str) -> int:
        card = self.patch.find(name)
        return int(self.c.pool[card]) if self.patch.cards[card].in_pool else 0

    def finish_round(self) -> None:
        lib.bg_finish_round(self.c)

    def copy(self) -> "Lobby":
        return self._around(self.patch, ffi.new("Lobby *", self.c[0]))

    def to_bytes(self) -> bytes:
        """The whole state, which only the same build of the engine can read back."""
        portable = ffi.new("Lobby *", self.c[0])
        portable.patch = ffi.NULL
        return bytes(ffi.buffer(portable))

    @classmethod
    def from_bytes(cls, state: bytes, patch: str = DEFAULT_PATCH) -> "Lobby":
        if len(state) != ffi.sizeof("Lobby"):
            raise InputError("this lobby was saved by another version of the engine.")
        lobby = ffi.new("Lobby *")
        ffi.memmove(lobby, state, len(state))
        return cls._around(load_patch(patch), lobby)

    def __reduce__(self) -> tuple[Callable[[bytes, str], "Lobby"], tuple[bytes, str]]:
        return self.from_bytes, (self.to_bytes(), self.patch.version)

    @classmethod
    def _around(cls, patch: Patch, state: CData) -> "Lobby":
        lobby = cls.__new__(cls)
        lobby.patch, lobby.c = patch, state
        state.patch = patch.c
        return lobby


class Seat:
    """One player. Counters such as gold, tier and health are read and set on `.c`."""

    def __init__(self, lobby: Lobby, index: int) -> None:
        self.lobby = lobby
        self.index = index
        self.c: CData = lobby.c.seats + index

    # Looking

    @property
    def board(self) -> list[Minion]:
        return self._read(self.c.board, self.c.board_count)

    @property
    def hand(self) -> list[Minion]:
        return self._read(self.c.hand, self.c.hand_count)

    @property
    def tavern(self) -> list[Minion]:
        return self._read(self.c.tavern, self.c.tavern_count)

    @property
    def choices(self) -> list[Minion]:
        return self._read(self.c.choices, self.c.choice_count)

    @property
    def hero(self) -> str | None:
        return self.lobby.patch.cards[self.c.hero].name or None

    @property
    def power(self) -> str | None:
        return self.lobby.patch.cards[self.c.power].name or None

    @property
    def ongoing(self) -> list[str]:
        """Secrets and lasting prizes."""
        cards = self.lobby.patch.cards
        return [cards[self.c.ongoing[i]].name for i in range(self.c.ongoing_count)]

    def _read(self, minions: CData, count: int) -> list[Minion]:
        return [read_minion(self.lobby.patch, minions[i]) for i in range(count)]

    # Acting

    def legal_actions(self) -> list[Action]:
        actions = ffi.new("Action[]", lib.MAX_ACTIONS)
        count = lib.bg_legal_actions(self.lobby.c, self.index, actions)
        return [Action(Kind(a.kind), a.source, a.position, a.target) for a in actions[0:count]]

    def is_legal(self, action: Action) -> bool:
        fits = all(-128 <= field < 128 for field in action)
        return fits and bool(lib.bg_is_legal(self.lobby.c, self.index, action))

    def apply(self, action: Action) -> None:
        if not self.is_legal(action):
            raise IllegalActionError(f"seat {self.index} cannot take {action} now.")
        lib.bg_apply(self.lobby.c, self.index, action)

    def buy(self, offer: int = 0) -> None:
        self.apply(Action(Kind.BUY, offer))

    def sell(self, position: int = 0) -> None:
        self.apply(Action(Kind.SELL, position))

    def play(self, held: int = 0, position: int | None = None, target: int = NO_TARGET) -> None:
        """Without a position, a minion goes to the far right."""
        if position is None:
            card = self.c.hand[held].card if 0 <= held < self.c.hand_count else lib.NO_CARD
            position = self.c.board_count if self.lobby.patch.cards[card].type == "minion" else 0
        self.apply(Action(Kind.PLAY, held, position, target))

    def magnetise(self, held: int, host: int) -> None:
        self.apply(Action(Kind.MAGNETISE, held, target=host))

    def move(self, source: int, position: int) -> None:
        self.apply(Action(Kind.MOVE, source, position))

    def refresh(self) -> None:
        self.apply(Action(Kind.REFRESH))

    def freeze(self) -> None:
        self.apply(Action(Kind.FREEZE))

    def upgrade(self) -> None:
        self.apply(Action(Kind.UPGRADE))

    def use_power(self, target: int = NO_TARGET) -> None:
        self.apply(Action(Kind.POWER, target=target))

    def choose(self, option: int = 0) -> None:
        self.apply(Action(Kind.CHOOSE, option))

    def end_turn(self) -> None:
        self.apply(Action(Kind.END_TURN))

    # Setting up a position. The pool is kept in step, and no battlecry or trigger runs.

    def set_hero(self, name: str) -> None:
        lib.bg_set_hero(self.lobby.c, self.index, self.lobby.patch.find(name, "hero"))

    def set_board(self, minions: Iterable[Minion | str], *, displayed: bool = False) -> None:
        """Auras are added to the given stats, unless those are `displayed` and include them."""
        self._fill("board", minions)
        if displayed:
            lib.bg_adopt_auras(self.lobby.patch.c, self.c, ffi.NULL)
        lib.bg_settle(self.lobby.c, self.index)

    def set_hand(self, cards: Iterable[Minion | str]) -> None:
        """A spell that discovers from a tier takes it from `.c.hand[i].level`."""
        self._fill("hand", cards)
        lib.bg_settle(self.lobby.c, self.index)

    def set_tavern(self, minions: Iterable[Minion | str]) -> None:
        self._fill("tavern", minions)

    def _fill(self, zone: str, cards: Iterable[Minion | str]) -> None:
        patch, slots = self.lobby.patch, getattr(self.c, zone)
        made = []
        for card in cards:
            name = card if isinstance(card, str) else card.name
            is_spell = zone == "hand" and patch.type_of(name) == "spell"
            made.append(make_minion(patch, card, "spell" if is_spell else "minion"))
        if len(made) > len(slots):
            raise InputError(f"a {zone} holds {len(slots)} cards at most, not {len(made)}.")
        for position in range(getattr(self.c, f"{zone}_count")):
            lib.bg_release(self.lobby.c, slots + position)
        for position, minion in enumerate(made):
            lib.bg_claim(self.lobby.c, minion)
            slots[position] = minion[0]
        setattr(self.c, f"{zone}_count", len(made))

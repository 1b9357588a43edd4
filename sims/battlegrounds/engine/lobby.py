"""A game of Battlegrounds. `c`, the C struct, is for the engine and its tests alone."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from arenalab._errors import IllegalActionError, InputError
from arenalab.sims.battlegrounds.cards.traits import Keyword, Tribe
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH, Patch, load_patch
from arenalab.sims.battlegrounds.engine.ratings import compile_ratings
from arenalab.sims.battlegrounds.engine.warband import Counter, Warband

NO_TARGET: int = lib.NO_TARGET

_SPARE_HEALTH = 1000


class Bot(IntEnum):
    RANDOM = lib.BOT_RANDOM
    GREEDY = lib.BOT_GREEDY
    EXPERT = lib.BOT_EXPERT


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


def read_action(action: CData) -> Action:
    return Action(Kind(action.kind), action.source, action.position, action.target)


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
        self.patch.require_tavern("the tavern and whole lobbies")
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
    def players_left(self) -> int:
        return int(self.c.alive)

    @property
    def tribes(self) -> Tribe:
        return Tribe(self.c.tribes)

    def copies_in_pool(self, name: str) -> int:
        card = self.patch.find(name)
        return int(self.c.pool[card]) if self.patch.cards[card].in_pool else 0

    def finish_round(self) -> None:
        lib.bg_finish_round(self.c)

    def play_out(self, bots: Sequence[Bot], seed: int) -> None:
        """Play to the end, with a bot for each seat."""
        lib.bg_play_lobby(self.c, compile_ratings(self.patch), list(bots), seed)

    def reseed(self, seed: int) -> None:
        lib.bg_reseed(self.c, seed)

    def copy(self) -> "Lobby":
        return self.around(self.patch, ffi.new("Lobby *", self.c[0]))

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
        return cls.around(load_patch(patch), lobby)

    def __reduce__(self) -> tuple[Callable[[bytes, str], "Lobby"], tuple[bytes, str]]:
        return self.from_bytes, (self.to_bytes(), self.patch.version)

    @classmethod
    def around(cls, patch: Patch, state: CData) -> "Lobby":
        """The lobby that owns this `Lobby *`."""
        lobby = cls.__new__(cls)
        lobby.patch, lobby.c = patch, state
        state.patch = patch.c
        return lobby


class Seat(Warband):
    """One player of a lobby. `Seat` in `csrc/include/lobby.h` explains the counters."""

    gold = Counter()
    upgrade_cost = Counter()
    triples = Counter()
    ready = Counter()
    place = Counter()
    opponent = Counter()
    last_result = Counter()
    last_damage = Counter()

    def __init__(self, lobby: Lobby, index: int) -> None:
        super().__init__(lobby.patch, lobby.c.seats + index)
        self.lobby, self.index = lobby, index

    # Looking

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
    def refresh_price(self) -> int:
        return int(lib.bg_refresh_price(self.c))

    @property
    def must_end_turn(self) -> bool:
        """Whether it has made the most moves that a scripted or searching player may."""
        return self.c.actions >= lib.MAX_TURN_ACTIONS and not self.c.choice_count

    @property
    def fingerprint(self) -> int:
        """A hash of the turn and of the seat's cards, gold and counters."""
        return int(lib.bg_fingerprint(self.lobby.c, self.index))

    def bot_action(self, bot: Bot) -> Action:
        """The next move of the greedy bot or the expert, in a turn that has not ended."""
        ratings = compile_ratings(self.patch)
        return read_action(lib.bg_bot_action(self.lobby.c, self.index, ratings, bot))

    # Acting

    def legal_actions(self) -> list[Action]:
        actions = ffi.new("Action[]", lib.MAX_ACTIONS)
        count = lib.bg_legal_actions(self.lobby.c, self.index, actions)
        return [read_action(action) for action in actions[0:count]]

    def is_legal(self, action: Action) -> bool:
        fits = all(-128 <= field < 128 for field in action)
        return fits and bool(lib.bg_is_legal(self.lobby.c, self.index, action))

    def apply(self, action: Action) -> None:
        if not self.is_legal(action):
            raise IllegalActionError(f"seat {self.index} cannot take {action} now.")
        lib.bg_apply(self.lobby.c, self.index, action)

    def play_turn_as(self, bot: Bot, seed: int = 0) -> None:
        """Play the rest of the turn. Only the random bot uses the seed."""
        rng = ffi.new("Rng *", [seed])
        lib.bg_play_bot_turn(self.lobby.c, self.index, compile_ratings(self.patch), bot, rng)

    def buy(self, offer: int = 0) -> None:
        self.apply(Action(Kind.BUY, offer))

    def sell(self, position: int = 0) -> None:
        self.apply(Action(Kind.SELL, position))

    def play(self, held: int = 0, position: int | None = None, target: int = NO_TARGET) -> None:
        """Without a position, a minion goes to the far right."""
        if position is None:
            card = self.c.hand[held].card if 0 <= held < self.c.hand_count else lib.NO_CARD
            position = self.c.board_count if self.patch.cards[card].type == "minion" else 0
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

    # A seat that is alone in its lobby

    def begin_turn(self, turn: int) -> int:
        """Start this turn. Returns how many frozen or dormant offers stay from the last."""
        offers = self.c.tavern[0 : self.c.tavern_count]
        kept = [offer for offer in offers if offer.keywords & (Keyword.FROZEN | Keyword.DORMANT)]
        waking = sum(bool(offer.keywords & Keyword.DORMANT) and offer.level == 1 for offer in kept)
        self.lobby.c.turn = turn
        lib.bg_begin_seat_turn(self.lobby.c, self.index)
        return len(kept) - waking

    def fight(self, opponent: Warband, seed: int) -> None:
        """One battle whose effects last, and which leaves the seat at least 1 health."""
        lobby = self.lobby
        pair = Lobby(seed, seats=2, hero_choices=0, tribes=lobby.tribes, patch=self.patch).c
        pair.turn, pair.pool, pair.tier_copies = lobby.turn, lobby.c.pool, lobby.c.tier_copies
        for index, fighter in enumerate((self, opponent)):
            pair.seats[index] = fighter.c[0]
            pair.seats[index].health += _SPARE_HEALTH
            pair.seats[index].ready, pair.seats[index].opponent = True, 1 - index
        lib.bg_fight_round(pair)
        self.c[0] = pair.seats[0]
        self.c.health = max(1, self.health - _SPARE_HEALTH)
        self.c.opponent = self.c.last_opponent = lib.NO_SEAT

    # Changing one part. The pool is kept in step, and no battlecry or trigger runs.

    def set_hero(self, name: str) -> None:
        lib.bg_set_hero(self.lobby.c, self.index, self.patch.find(name, "hero"))

    def set_board(self, minions: Iterable[Minion | str]) -> None:
        """Auras are added to the given stats."""
        self.fill_zone("board", minions)
        lib.bg_settle(self.lobby.c, self.index)

    def set_hand(self, cards: Iterable[Minion | str]) -> None:
        self.fill_zone("hand", cards)
        lib.bg_settle(self.lobby.c, self.index)

    def set_tavern(self, minions: Iterable[Minion | str], kept: int = 0) -> None:
        self.fill_zone("tavern", minions, kept)

    def _trade_with_pool(self, returned: list[CData], taken: list[CData]) -> None:
        for card in returned:
            lib.bg_release(self.lobby.c, card)
        for card in taken:
            lib.bg_claim(self.lobby.c, card)

"""A recorded game, whichever kind of file it came from. It names cards and never people.

The warehouse stores its JSON, so a change that older records do not fit needs a new version.
Version 1 has no moves, and none of what only Season 14's battles need. Version 2 does not say
whether the game ended, and has neither Blood Gems nor trinkets' counts.
"""

import hashlib
import json
from datetime import date
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine import sizes
from arenalab.sims.battlegrounds.formats.recorded.limits import MAX_TURN

FORMAT_VERSION = 3

Result = Literal["win", "tie", "loss"]
Ending = Literal["finished", "truncated", "cut_off"]
Tier = Annotated[int, Field(ge=1, le=sizes.MAX_TIER)]
Counter = Annotated[int, Field(ge=0, le=10_000)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Card(_Part):
    """Stats are as displayed. None stands for what is printed."""

    id: str = Field(max_length=200)
    name: str | None = Field(default=None, max_length=200)
    """Where the file gives one, and `names.json` has none."""
    attack: int | None = Field(default=None, ge=0, le=sizes.MAX_STAT)
    health: int | None = Field(default=None, ge=1, le=sizes.MAX_STAT)
    golden: bool = False
    keywords: tuple[str, ...] | None = None
    deathrattles: tuple[str, ...] = ()
    discovers: Tier | None = None
    """The tier that a spell discovers from."""
    gifts: tuple[str, ...] = ()
    """The ids of the enchantments that Dark Gifts have left on it."""
    gems: tuple[int, int] | None = None
    """The attack and health that it has from Blood Gems."""
    left: int | None = None
    """The count that a trinket shows."""


Row = Annotated[tuple[Card, ...], Field(max_length=sizes.MAX_BOARD)]


class Hero(_Part):
    """Only the power matters to play, as heroes come in many skins."""

    card: Card
    power: Card | None = None
    power_cost: Counter | None = None


class Refresh(_Part):
    """The tavern after a refresh, and the tier at which that was made."""

    tier: Tier
    tavern: Row


class Opening(_Part):
    """The player's position as the recruit phase opens, or before a later move in it."""

    tier: Tier
    upgrade_cost: Counter
    tavern: Row
    board: Row = ()
    hand: tuple[Card, ...] = Field(default=(), max_length=sizes.MAX_HAND)
    hero: Hero | None = None
    power_uses: Counter = 0
    """So far in the game."""
    power_used: bool = False
    """In this turn."""
    frozen: bool = False
    choices: Row = ()
    """The options of an open discovery."""
    rivals: tuple[Counter, ...] = ()
    """The health of each other player who is still in the game, where the record shows it."""
    secrets: Row = ()
    health: Counter | None = None
    gold: Counter | None = None
    minion_cost: Counter | None = None
    refresh_cost: Counter | None = None
    effects_pending: bool = False
    """Whether start-of-turn effects have yet to act, as the board is that of the last battle."""


class Move(_Part):
    """One thing that the player did. Places count from 0, left to right."""

    action: Literal[
        "buy",
        "sell",
        "play",
        "magnetise",
        "move",
        "refresh",
        "freeze",
        "upgrade",
        "power",
        "choose",
        "end_turn",
    ]
    card: Card | None = None
    source: int = 0
    """Where the card was: in the tavern, the hand, the board or the options."""
    position: int | None = None
    """Where on the board a minion went."""
    target: Card | None = None
    target_place: int = 0
    target_in_tavern: bool = False
    before: Opening | None = None


class Side(_Part):
    """A warband as the battle begins, before any start-of-combat effect."""

    tier: Tier
    board: Row
    hero: Hero | None = None
    power_armed: bool = False
    """Whether the power was pressed for this battle."""
    power_acted: bool = False
    """Whether the power did anything in it."""
    secrets: Row = ()
    health: Counter | None = None
    """Armour included."""
    hand: tuple[Card, ...] = ()
    """Its minions. An opponent's are known only if the log shows them."""
    trinkets: tuple[Card, ...] = ()
    deity: Card | None = None
    counters: dict[str, int] = {}
    """Those that are not 0, by their names in a fight."""


class Battle(_Part):
    player: Side
    opponent: Side
    result: Result | None = None
    damage: Counter | None = None
    """Dealt if it was won, and taken if it was lost."""
    damage_cap: Counter | None = None


class Turn(_Part):
    """A log may begin after a turn's opening, or end before its battle."""

    number: int = Field(ge=1, le=MAX_TURN)
    opening: Opening | None = None
    refreshes: tuple[Refresh, ...] = ()
    moves: tuple[Move, ...] = ()
    """Of a whole turn, the last is `end_turn`. A typed game has none."""
    power_acted: bool = False
    """Whether the player's power did anything in the recruit phase."""
    battle: Battle | None = None

    def completed_by(self, older: "Turn") -> "Turn":
        """This turn, with whatever an older record of it has seen more of."""

        def seen(turn: Turn) -> tuple[bool, bool, int]:
            return turn.opening is not None, turn.battle is not None, len(turn.refreshes)

        saw_the_end = self.battle and (self.battle.result or not older.battle)
        fullest = self if self.opening and self.battle else max(self, older, key=seen)
        battle = self.battle if saw_the_end else older.battle
        acted = self.power_acted or older.power_acted
        moves = _joined(older.moves, self.moves)
        return fullest.model_copy(update={"battle": battle, "power_acted": acted, "moves": moves})


def _joined(older: tuple[Move, ...], newer: tuple[Move, ...]) -> tuple[Move, ...]:
    """Two records of a turn either overlap, or lie on both sides of a reconnect."""
    if any(move in newer for move in older):
        return max(newer, older, key=len)
    if older and older[-1].action == "end_turn":
        return newer if newer and newer[-1].action == "end_turn" else newer + older
    return older + newer


class Game(_Part):
    format_version: int = FORMAT_VERSION
    game_id: str
    origin: Literal["power_log", "hsreplay", "typed", "scripted"]
    build: int | None = None
    played_on: date | None = None
    turns: tuple[Turn, ...]
    printed: tuple[Card, ...] = ()
    """Each minion that Bob offered, with the stats that the game's build prints on it."""
    ending: Ending | None = None
    """Whether the record reaches the game's end, stops where the client cut its log, or stops for
    another cause. None if it does not say."""

    def completed_by(self, older: "Game") -> Self:
        """Joins two records of one game, such as those from before and after a reconnect."""
        if self.origin == "typed":  # a mended file, which replaces all that it said before
            return self
        turns = {turn.number: turn for turn in older.turns}
        for turn in self.turns:
            turns[turn.number] = turn.completed_by(turns.get(turn.number, turn))
        printed = {card.id: card for card in (*older.printed, *self.printed)}
        ending = self.ending if self._reach() >= older._reach() else older.ending
        return self.model_copy(
            update={
                "ending": ending,
                "printed": tuple(printed[card_id] for card_id in sorted(printed)),
                "build": self.build or older.build,
                "played_on": self.played_on or older.played_on,
                "turns": tuple(turns[number] for number in sorted(turns)),
            }
        )

    def _reach(self) -> tuple[bool, int, bool, bool]:
        last, ending = max((turn.number for turn in self.turns), default=0), self.ending
        return ending == "finished", last, ending == "truncated", ending is not None

    def to_json(self) -> str:
        fields = self.model_dump(mode="json", exclude_defaults=True)
        return json.dumps({"format_version": self.format_version, **fields}, separators=(",", ":"))

    @classmethod
    def from_json(cls, stored: str) -> Self:
        fields = json.loads(stored)
        if fields["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"The recorded game {fields['game_id']} has format {fields['format_version']}, "
                f"and this ArenaLab reads up to {FORMAT_VERSION}. Upgrade ArenaLab to use it."
            )
        return cls.model_validate(fields)


class Reading(NamedTuple):
    """What a file held, and a sentence about each part of it that was passed over."""

    games: list[Game]
    notes: list[str]

    def add(self, other: "Reading") -> None:
        self.games.extend(other.games)
        self.notes.extend(other.notes)


def game_id(*facts: object) -> str:
    """From facts that every record of one game shares, and no other game does."""
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]

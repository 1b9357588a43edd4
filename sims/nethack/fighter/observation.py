"""Checks an observation of NLE, and reads its screen."""

import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, auto
from importlib import metadata
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arenalab._errors import InputError

NLE_VERSION = "1.3.0"

_MAP_SHAPES = {"glyphs": (21, 79), "blstats": (27,), "message": (256,)}
_SHAPES = _MAP_SHAPES | {
    "inv_letters": (55,),
    "inv_oclasses": (55,),
    "inv_strs": (55, 80),
    "tty_chars": (24, 80),
    "tty_cursor": (2,),
}
OBSERVATION_KEYS = tuple(_SHAPES)

_X, _Y, _HEALTH, _ARMOR_CLASS, _LEVEL, _TURN, _CONDITIONS = 0, 1, 10, 16, 18, 20, 25
_BLIND, _HALLUCINATING = 0x20, 0x200
_MENU_END = re.compile(rb"\((end|\d+ of \d+)\) *$")
_CURSOR_ON_MAP = re.compile(
    r"Pick an object|For instructions type a|Move cursor to|desired position"
)
_SPELL = re.compile(r"([a-zA-Z]) - (\w+(?: \w+)*) +\d+ +\w+ +(\d+)% +(\S+)")

Square = tuple[int, int]


class Prompt(Enum):
    """What the game is waiting for."""

    COMMAND = auto()
    MORE = auto()
    MENU = auto()
    QUESTION = auto()
    """A key, a line of text, or a square of the map."""


class Spell(NamedTuple):
    letter: str
    name: str
    failure: int


class Observation:
    """One observation. It shares the arrays, which NLE writes over at its next step."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.arrays = _checked(given)
        self.has_screen = "tty_chars" in self.arrays
        self.glyphs = self.arrays["glyphs"]
        stats = self.arrays["blstats"].tolist()
        self.hero: Square = stats[_X], stats[_Y]
        self.turn: int = stats[_TURN]
        self.health: int = stats[_HEALTH]
        self.casting_state = stats[_LEVEL], stats[_ARMOR_CLASS]
        """The chances of spells change when this does."""
        self.is_blind = bool(stats[_CONDITIONS] & _BLIND)
        self.is_hallucinating = bool(stats[_CONDITIONS] & _HALLUCINATING)
        self.message = _text(self.arrays["message"]).partition("\0")[0].strip()
        if not (0 <= stats[_X] < self.glyphs.shape[1] and 0 <= stats[_Y] < self.glyphs.shape[0]):
            # NLE gives -1 for a moment while the hero is between two levels.
            self.hero, self.health = (0, 0), 0

    @property
    def prompt(self) -> Prompt:
        """Read from the screen, as MiniHack has no `misc`."""
        if not self.has_screen:
            return Prompt.QUESTION if "[yn" in self.message else Prompt.COMMAND
        row, column = self.arrays["tty_cursor"].tolist()
        screen = self.arrays["tty_chars"].astype(np.uint8, copy=False)
        before_cursor = screen.tobytes()[: row * screen.shape[1] + column]
        if before_cursor.rstrip().endswith(b"--More--"):
            return Prompt.MORE
        if _MENU_END.search(before_cursor[-20:]):
            return Prompt.MENU
        if (column, row - 1) != self.hero or _CURSOR_ON_MAP.search(self.message):
            return Prompt.QUESTION
        return Prompt.COMMAND

    def spells(self) -> list[Spell]:
        """Those of the menu of spells, if it is open."""
        rows = filter(None, (_SPELL.search(_text(row)) for row in self.arrays["tty_chars"]))
        return [Spell(row[1], row[2], 100 if row[4] == "(gone)" else int(row[3])) for row in rows]


def check_nle_version() -> None:
    """The glyphs, the messages and the rules differ between versions."""
    versions = [getattr(sys.modules.get("nle"), "__version__", NLE_VERSION)]
    with suppress(metadata.PackageNotFoundError):
        versions.append(metadata.version("nle"))
    for version in versions:
        if version.partition("+")[0] != NLE_VERSION:
            raise InputError(
                f"The fighter plays NLE {NLE_VERSION}, and this is NLE {version}. "
                f"Run `pip install nle=={NLE_VERSION}`."
            )


def _checked(given: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
    if not isinstance(given, Mapping):
        raise InputError(
            f"The fighter takes NLE's dictionary of arrays, not a {type(given).__name__}. "
            "It is the first of the values that `reset` and `step` return."
        )
    # MiniHack's default keys, which go with its default actions: the eight moves.
    has_map_only = "glyphs_crop" in given and given.keys() & _SHAPES <= _MAP_SHAPES.keys()
    shapes = _MAP_SHAPES if has_map_only else _SHAPES
    if missing := [key for key in shapes if key not in given]:
        raise InputError(
            f"The observation has no {', '.join(missing)}. Make the environment with "
            f"`observation_keys` that include {', '.join(OBSERVATION_KEYS)}."
        )
    arrays = {key: np.asarray(given[key]) for key in shapes}
    for key, array in arrays.items():
        if array.shape != shapes[key] or array.dtype.kind not in "iu":
            raise InputError(
                f"The observation's {key} is {array.dtype} of shape {array.shape}. One game of "
                f"NLE {NLE_VERSION} gives whole numbers of shape {shapes[key]}."
            )
    return arrays


def _text(codes: NDArray[Any]) -> str:
    return codes.astype(np.uint8, copy=False).tobytes().decode("latin-1")

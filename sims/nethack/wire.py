"""The records that cross between Python and the engine. It mirrors nethack_patch/arena/wire.h."""

from enum import IntEnum, IntFlag, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

Records = NDArray[Any]
"""An array of one of the structured types below."""

KINDS = 512
"""More than NetHack has object types."""
VARIANTS = 18
"""Three enchantments, three BUC statuses, two conditions."""


class Request(IntEnum):
    BOOT = 0
    START = auto()
    ACT = auto()
    REPLAY = auto()
    RENDER = auto()


class Status(IntEnum):
    RUNNING = 0
    WON = auto()
    SLAIN = auto()
    FLED = auto()
    FAILED = auto()


class Verb(IntEnum):
    """The value of a primitive, one before `EQUIP`, is also its action id."""

    APPROACH = 0
    LINE_UP_CLOSER = auto()
    LINE_UP_FARTHER = auto()
    ATTACK = auto()
    UNEQUIP = auto()
    APPROACH_PROJECTILE = auto()
    PICK_UP_PROJECTILE = auto()
    MOVE_RANDOMLY = auto()
    WAIT = auto()
    EQUIP = auto()
    FIRE = auto()
    READ = auto()
    ZAP = auto()
    QUAFF = auto()
    THROW = auto()


class Fact(IntFlag):
    HAS_LOST_HEALTH = auto()
    MONSTER_VISIBLE = auto()
    MONSTER_LOCATED = auto()
    LINED_UP = auto()
    MONSTER_ADJACENT = auto()
    PROJECTILES_ON_GROUND = auto()
    ON_PROJECTILES = auto()
    HERO_MOVED = auto()
    HERO_APPROACHED = auto()
    MONSTER_MOVED = auto()
    MONSTER_APPROACHED = auto()
    INVISIBLE = auto()
    BLIND = auto()
    CONFUSED = auto()
    STUNNED = auto()
    HALLUCINATING = auto()
    DYING = auto()
    LEVITATING = auto()
    ENGULFED = auto()
    HELD = auto()
    PUNISHED = auto()
    POLYMORPHED = auto()
    OTHER_MONSTERS = auto()
    SAME_TURN = auto()
    TOOK_NO_TIME = auto()
    PROMPT_DECLINED = auto()


def _shorts(names: str) -> list[tuple[str, str]]:
    return [(name, "i2") for name in names.split()]


RULES = np.dtype(
    [
        *_shorts("slots role width height summoning kit_size pack_size deed_count"),
        ("projectile", "u1", KINDS),
    ]
)
COMMAND = np.dtype(_shorts("verb kind variant"))
ORDER = np.dtype([("slot", "i2"), ("command", COMMAND)])

_PACK_BYTES = ("variant", "equipped", "amount", "usable", "throwable", "skilled")
_PACK_ENTRY = np.dtype([("kind", "i2"), *((name, "u1") for name in _PACK_BYTES)])
_DEED = np.dtype([("kind", "i2"), ("verb", "u1"), ("times", "u1")])


def opening_type(kit_size: int) -> np.dtype[np.void]:
    """What starts a fight."""
    head = [("seed", "u8"), ("slot", "i4"), *_shorts("species level")]
    return np.dtype([*head, ("kit", np.dtype(_shorts("kind count")), (kit_size,))])


def view_type(pack_size: int, deed_count: int) -> np.dtype[np.void]:
    """What the player knows."""
    record = np.dtype(
        [
            ("facts", "u4"),
            ("turns", "i4"),
            *_shorts("status primitives species weapon alignment"),
            ("place", "i2", 2),
            ("target", "i2", 2),
            *_shorts("max_health max_power level health power armor_class"),
            ("attributes", "i2", 6),
            *_shorts("distance still melee_hits missile_hits room_ahead room_behind padding"),
            ("pack", _PACK_ENTRY, (pack_size,)),
            ("deeds", _DEED, (deed_count,)),
        ]
    )
    fields = {name: field[:2] for name, field in (record.fields or {}).items()}
    # Second names for runs of fields, which let the features be computed in a few steps.
    fields["fact_bytes"] = (np.dtype(("u1", 4)), fields["facts"][1])
    fields["measures"] = (np.dtype(("i2", 16)), fields["level"][1])
    formats, offsets = zip(*fields.values(), strict=True)
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets})


def holds(views: Records, fact: Fact) -> NDArray[np.bool_]:
    """Where any of these facts is true."""
    return np.asarray(views["facts"] & fact.value != 0)

"""The records that cross between Python and the engine, read from its C headers."""

import re
from enum import IntEnum, IntFlag
from typing import Any

import numpy as np
from cffi import FFI
from numpy.typing import NDArray

from arenalab.nethack_patch.library import PACKAGE

Records = NDArray[Any]
"""An array of one of the structured types below."""


def parse_headers(*names: str) -> FFI:
    """The declarations of these files of nethack_patch/."""
    headers = FFI()
    text = "".join((PACKAGE / name).read_text() for name in names)
    # Of directives and attributes, cffi reads only the `#define` of a number. `packed` changes no
    # offset in these structs.
    headers.cdef(re.sub(r"(?m)^#(?!define \w+ +\d).*|__attribute__\(\(packed\)\)", "", text))
    return headers


HEADERS = parse_headers("host/requests.h", "arena/wire.h", "arena/client.h")


def _enum(base: Any, name: str, as_bits: bool = False) -> Any:
    numbers = HEADERS.typeof(f"enum {name.lower()}").elements
    members = {numbers[n].removeprefix("IS_"): 1 << n if as_bits else n for n in sorted(numbers)}
    return base(name, members, module=__name__)


def _dtype(c_type: Any) -> np.dtype[Any]:
    if c_type.kind == "array":
        return np.dtype((_dtype(c_type.item), c_type.length))
    if c_type.kind == "struct":
        return np.dtype([(name, _dtype(field.type)) for name, field in c_type.fields], align=True)
    return np.dtype(str(c_type.cname).removesuffix("_t"))


def struct_type(name: str, headers: FFI = HEADERS) -> np.dtype[Any]:
    """A C struct as a structured type."""
    return _dtype(headers.typeof(f"struct {name}"))


Request, Status, Verb = (_enum(IntEnum, name) for name in ("Request", "Status", "Verb"))
Fact = _enum(IntFlag, "Fact", as_bits=True)
RULES, COMMAND, ORDER = map(struct_type, ("rules", "command", "order"))

KINDS: int = RULES["projectile"].shape[0]
"""More than NetHack has object types."""
VARIANTS = 18
"""Three enchantments, three BUC statuses, two conditions."""


def opening_type(kit_size: int) -> np.dtype[np.void]:
    """What starts a fight: a `struct opening`, and the hero's starting items."""
    return np.dtype([*struct_type("opening").descr, ("kit", struct_type("kit_entry"), (kit_size,))])


def view_type(pack_size: int, item_use_count: int) -> np.dtype[np.void]:
    """What the player knows: a `struct view`, the inventory, and the items used so far."""
    pack = ("pack", struct_type("pack_entry"), (pack_size,))
    item_uses = ("item_uses", struct_type("item_use"), (item_use_count,))
    return np.dtype([*struct_type("view").descr, pack, item_uses])


def holds(views: Records, fact: IntFlag) -> NDArray[np.bool_]:
    """Where any of these facts is true."""
    return np.asarray(views["facts"] & fact.value != 0)

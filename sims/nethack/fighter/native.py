"""The fighter's C library, for the calling process: see nethack_patch/fighter/fighter.h."""

from functools import cache
from typing import Any

from arenalab.nethack_patch import library
from arenalab.sims.nethack.wire import parse_headers

HEADER = parse_headers("fighter/fighter.h")


@cache
def functions() -> Any:
    """The header's functions, and its constants."""
    return HEADER.dlopen(str(library.built(library.FIGHTER_LIBRARY)))

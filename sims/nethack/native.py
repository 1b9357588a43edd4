"""The library's functions that run in this process: see nethack_patch/arena/client.h."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arenalab.nethack_patch import library
from arenalab.sims.nethack.wire import HEADERS


@cache
def functions() -> Any:
    """`arena_encode` and `arena_draw`."""
    return HEADERS.dlopen(str(library.built(library.LIBRARY)))


class Tables:
    """A C struct of numbers and of pointers to arrays, which it keeps alive."""

    def __init__(self, struct: str, **fields: int | NDArray[Any]) -> None:
        self.pointer = HEADERS.new(f"struct {struct} *")
        self._buffers = []
        for name, field in HEADERS.typeof(f"struct {struct}").fields:
            value = fields[name]
            if field.type.kind == "pointer":
                element = field.type.item.cname
                dtype = "float32" if element == "float" else element.removesuffix("_t")
                value = HEADERS.from_buffer(f"{element}[]", np.ascontiguousarray(value, dtype))
                self._buffers.append(value)
            setattr(self.pointer, name, value)

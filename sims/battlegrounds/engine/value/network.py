"""The weights of the value network, in memory and on disk. `csrc/include/value.h` describes it."""

import hashlib
import json
import mmap
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH, Patch, load_patch

INPUTS_REVISION = 3
"""Raise it when inputs are added, which outdates stored examples. Older weights get zeros."""
FIRST_REVISION = 2
"""Of the oldest weights that still play."""

WEIGHTS = Path(__file__).with_name("value.safetensors")
ANCHOR_WEIGHTS = Path(__file__).with_name("anchor.safetensors")
"""The network of commit 2b498fb, which is the ladder's fixed rung. It is never replaced."""

INPUT_UNIT: int = lib.INPUT_UNIT
FRIENDS_INPUT: int = lib.FRIENDS_INPUT
CARD_LAYERS = ("minion_cards", "seat_cards")
"""These have a table for each role of a card, with a row for each card."""

SHAPES: dict[str, tuple[int, ...]] = {
    "minion": (lib.MINION_INPUTS, lib.MINION_WIDTH),
    "minion_cards": (lib.MINION_ROLES, lib.MAX_VALUED_CARDS, lib.MINION_WIDTH),
    "seat": (lib.SEAT_INPUTS, lib.SEAT_WIDTH),
    "seat_cards": (lib.SEAT_ROLES, lib.MAX_VALUED_CARDS, lib.SEAT_WIDTH),
    "first": (lib.MINION_WIDTH, lib.FIRST_WIDTH),
    "second": (lib.FIRST_WIDTH, lib.SECOND_WIDTH),
    "second_bias": (lib.SECOND_WIDTH,),
    "output": (lib.OUTPUT_COUNT, lib.SECOND_WIDTH),
}

_KIND = "value network"


class Network:
    """`c` is a `Network *`, and the arrays of `layers` are views of its memory."""

    def __init__(self, patch: Patch) -> None:
        if len(patch.cards) > lib.MAX_VALUED_CARDS:
            raise InputError(
                f"Patch {patch.version} has {len(patch.cards)} cards, and the value network has "
                f"room for {lib.MAX_VALUED_CARDS}."
            )
        self.patch = patch
        self.lineage: dict[str, Any] = {}
        """What it learned from."""
        # A mapping starts on a page, so that no row of weights straddles two cache lines.
        self._memory = ffi.from_buffer(mmap.mmap(-1, ffi.sizeof("Network")))
        self.c: CData = ffi.cast("Network *", self._memory)
        self.layers: dict[str, NDArray[np.float32]] = {
            name: np.frombuffer(ffi.buffer(getattr(self.c, name)), np.float32).reshape(shape)
            for name, shape in SHAPES.items()
        }

    def outputs(self, examples: NDArray[np.void]) -> NDArray[np.float32]:
        """A row of `enum Output` for each example of self-play."""
        outputs = np.zeros((len(examples), lib.OUTPUT_COUNT), np.float32)
        inputs = ffi.from_buffer(np.ascontiguousarray(examples).view(np.uint8))
        lib.bg_run_network(
            self.c, inputs, len(examples), examples.itemsize, ffi.from_buffer("float[]", outputs)
        )
        return outputs

    def to_bytes(self) -> bytes:
        """A safetensors file. Cards go by id, so that the weights outlast a new numbering."""
        cards = [card.id for card in self.patch.cards]
        arrays = {
            name: (layer[:, : len(cards)] if name in CARD_LAYERS else layer).astype(np.float16)
            for name, layer in self.layers.items()
        }
        content = {"patch": self.patch.version, "cards": cards, "lineage": self.lineage}
        header = {"kind": _KIND, "version": INPUTS_REVISION, "sha256": _digest(arrays)}
        envelope = json.dumps(header | {"content": content}, default=str)
        return safetensors.numpy.save(arrays, {"arenalab": envelope})

    @classmethod
    def from_bytes(cls, file: bytes, patch: Patch, source: str = "This model") -> Self:
        """A card that the weights do not know is valued by its stats and keywords alone."""
        try:
            arrays = safetensors.numpy.load(file)
            header = json.loads(file[8 : 8 + int.from_bytes(file[:8], "little")])
            envelope = json.loads(header["__metadata__"]["arenalab"])
            if envelope["kind"] != _KIND or envelope["sha256"] != _digest(arrays):
                raise ValueError
            version, content = envelope["version"], envelope["content"]
        except (safetensors.SafetensorError, KeyError, ValueError):
            raise InputError(f"{source} is not a value network, or it is damaged.") from None
        if not FIRST_REVISION <= version <= INPUTS_REVISION:
            raise InputError(
                f"{source} is a value network of format {version}, and this ArenaLab reads formats "
                f"{FIRST_REVISION} to {INPUTS_REVISION}."
            )
        network = cls(patch)
        network.lineage = content["lineage"]
        then = {card: row for row, card in enumerate(content["cards"])}
        now = [row for row, card in enumerate(patch.cards) if card.id in then]
        for name, layer in network.layers.items():
            stored = arrays[name]
            if name in CARD_LAYERS:
                layer[: len(stored), now] = stored[:, [then[patch.cards[row].id] for row in now]]
            else:
                layer[: len(stored)] = stored
        return network


@cache
def fitted_network(patch: Patch) -> Network:
    """The one in the package."""
    return Network.from_bytes(WEIGHTS.read_bytes(), patch, str(WEIGHTS))


@lru_cache(8)
def loaded_network(file: bytes, patch: str = DEFAULT_PATCH) -> Network:
    """The network in this file, shared by all who ask for it."""
    return Network.from_bytes(file, load_patch(patch))


def _digest(arrays: Mapping[str, NDArray[Any]]) -> str:
    return hashlib.sha256(b"".join(arrays[name].tobytes() for name in SHAPES)).hexdigest()

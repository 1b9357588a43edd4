"""The weights of the value network, in memory and on disk. `csrc/include/value.h` describes it."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.native import CData, ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch

FORMAT_VERSION = 1
WEIGHTS = Path(__file__).with_name("value.npz")

_SHAPES = {
    "minion": (lib.MINION_ROWS, lib.MINION_WIDTH),
    "seat": (lib.SEAT_ROWS, lib.FIRST_WIDTH),
    "first": (lib.MINION_WIDTH, lib.FIRST_WIDTH),
    "second": (lib.FIRST_WIDTH, lib.SECOND_WIDTH),
    "second_bias": (lib.SECOND_WIDTH,),
    "output": (lib.OUTPUT_COUNT, lib.SECOND_WIDTH),
}
PLAIN_ROWS = {"minion": lib.PLAIN_MINION_ROWS, "seat": lib.PLAIN_SEAT_ROWS}


class Network:
    """`c` is a `Network *`. `flat` and the arrays of `layers` are views of its memory."""

    def __init__(self) -> None:
        self.c: CData = ffi.new("Network *")
        self.flat = np.frombuffer(ffi.buffer(self.c), np.float32)
        self.layers = {
            name: np.frombuffer(ffi.buffer(getattr(self.c, name)), np.float32).reshape(shape)
            for name, shape in _SHAPES.items()
        }

    def save(self, path: Path, patch: Patch) -> None:
        """Cards are stored by id, so that the weights outlast a change in their numbering."""
        arrays: dict[str, NDArray[np.generic]] = {
            "format": np.array(FORMAT_VERSION),
            "cards": np.array([card.id for card in patch.cards]),
        }
        arrays |= {name: layer.astype(np.float16) for name, layer in self.layers.items()}
        np.savez_compressed(path, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path, patch: Patch) -> "Network":
        """A card that the weights do not know is valued by its stats and keywords alone."""
        network = cls()
        with np.load(path) as stored:
            if stored["format"] != FORMAT_VERSION:
                raise ValueError(f"{path} has format {stored['format']}. Fit it again.")
            then = {card: row for row, card in enumerate(stored["cards"][: lib.MAX_VALUED_CARDS])}
            cards = patch.cards[: lib.MAX_VALUED_CARDS]
            new, old = np.array([(i, then[c.id]) for i, c in enumerate(cards) if c.id in then]).T
            for name, layer in network.layers.items():
                weights, plain = stored[name], PLAIN_ROWS.get(name, len(layer))
                layer[:plain] = weights[:plain]
                for role in range(plain, len(layer), lib.MAX_VALUED_CARDS):
                    layer[role + new] = weights[role + old]
        return network


@cache
def fitted_network(patch: Patch) -> Network:
    return Network.load(WEIGHTS, patch)

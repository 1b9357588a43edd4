"""Fits the value network of `mcts`: `python -m arenalab.sims.battlegrounds.engine.value.fit`.

The network plays lobbies against itself and scripted experts, always taking the step that it values
most, and learns from those games by temporal differences. A run depends on its arguments alone.
"""

import argparse
import sys
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.engine.native import ffi, lib
from arenalab.sims.battlegrounds.engine.opponents import opponent_pool
from arenalab.sims.battlegrounds.engine.patch import Patch, load_patch
from arenalab.sims.battlegrounds.engine.ratings import compile_ratings
from arenalab.sims.battlegrounds.engine.value.network import PLAIN_ROWS, WEIGHTS, Network

_FIRST_SEED = 1 << 40  # among the seeds that belong to no purpose, and far from those of tests
_LOBBIES_PER_ROUND = 40
_MEMORY = 200_000  # examples
_ROOM_FOR_A_LOBBY = 8_000
_BATCH = 1024
_USES_OF_AN_EXAMPLE = 3
_LEARNING_RATE = 2e-3
_WEIGHT_DECAY = 0.02
_AVERAGING = 0.5  # each round, the network that plays goes this far toward the one that learns


class Adam:
    """With decoupled weight decay. It works in place, as new arrays would take most of its time."""

    def __init__(self, network: Network) -> None:
        self._weights = network.flat
        self._mean, self._square = np.zeros((2, len(network.flat)), np.float32)
        self._steps = 0

    def step(self, gradient: NDArray[np.float32], rate: float) -> None:
        """Uses up the gradient, which is a sum over the batch."""
        self._steps += 1
        gradient += 1e-12  # keeps the rows that no example touches clear of slow subnormal numbers
        self._mean *= 0.9
        self._mean += gradient
        self._square *= 0.998
        self._square += np.square(gradient, out=gradient)
        change = np.sqrt(self._square, out=gradient)
        change += 2  # a rare row's few examples move it less
        np.divide(self._mean, change, out=change)
        change *= rate * 0.1 / (1 - 0.9**self._steps) * ((1 - 0.998**self._steps) / 0.002) ** 0.5
        self._weights *= 1 - rate * _WEIGHT_DECAY
        self._weights -= change


class Memory:
    """The latest examples, and the practice that makes them."""

    def __init__(self, patch: Patch, player: Network, seed: int) -> None:
        self._patch = patch
        self._seeds = count(_FIRST_SEED + (seed << 28))
        self._next = 0
        self.size = 0
        self.examples = ffi.new("Example[]", _MEMORY + _ROOM_FOR_A_LOBBY)
        self.practice = ffi.new("Practice *")
        self.practice.ratings = compile_ratings(patch)
        self.practice.opponents = opponent_pool(patch, True)
        self.practice.network = player.c

    def play(self, lobbies: int) -> tuple[int, float]:
        """Returns the number of new examples, and the learners' mean place."""
        places, made = ffi.new("double *"), 0
        for _ in range(lobbies):
            room = (self.examples + self._next, _ROOM_FOR_A_LOBBY)
            new = lib.bg_practise(self._patch.c, self.practice, next(self._seeds), *room, places)
            if new < 0:
                raise MemoryError
            made += new
            self.size = max(self.size, min(self._next + new, _MEMORY))
            self._next = self._next + new if self._next + new < _MEMORY else 0
        return made, places[0] / (lobbies * self.practice.learners)


def untrained(generator: np.random.Generator) -> Network:
    """Rows of cards start at zero, so that a card that it never meets stays neutral."""
    network = Network()
    spreads = {"minion": 0.4, "seat": 0.1, "first": 0.2, "second": 0.15, "output": 0.05}
    for name, spread in spreads.items():
        rows = network.layers[name][: PLAIN_ROWS.get(name)]
        rows[:] = generator.normal(0, spread, rows.shape)
    return network


def fit(patch: Patch, lobbies: int, seed: int, destination: Path, start: Path | None) -> None:
    generator = np.random.default_rng(seed)
    learner = Network.load(start, patch) if start else untrained(generator)
    player, gradient = Network(), Network()
    player.flat[:] = learner.flat
    optimiser, memory = Adam(learner), Memory(patch, player, seed)
    rounds, places = -(-lobbies // _LOBBIES_PER_ROUND), []
    for done in range(rounds):
        naivety = 0 if start else max(0, 1 - done / 50)
        memory.practice.learners, memory.practice.trace = 5, 0.85
        memory.practice.noise = 0.08
        memory.practice.expert_turns = 0.03 + 0.6 * naivety
        made, place = memory.play(_LOBBIES_PER_ROUND)
        places.append(place)
        errors, batches = ffi.new("double[2]"), -(-made * _USES_OF_AN_EXAMPLE // _BATCH)
        for chosen in generator.integers(memory.size, size=(batches, _BATCH)):
            gradient.flat[:] = 0
            rows = ffi.from_buffer("int64_t[]", chosen)
            lib.bg_add_gradient(learner.c, memory.examples, rows, _BATCH, gradient.c, errors)
            optimiser.step(gradient.flat, _LEARNING_RATE * (1.03 - done / rounds))
        player.flat += _AVERAGING * (learner.flat - player.flat)
        if len(places) == 25 or done == rounds - 1:
            print(
                f"{(done + 1) * _LOBBIES_PER_ROUND:,} lobbies: mean place {np.mean(places):.2f}, "
                f"squared error {errors[0] / batches / _BATCH:.4f}",
                file=sys.stderr,
            )
            places.clear()
            player.save(destination, patch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lobbies", type=int, default=14_000, help="how many to play")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    fit(load_patch(), arguments.lobbies, arguments.seed, arguments.out, arguments.start)


if __name__ == "__main__":
    main()

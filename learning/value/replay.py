"""The states that the value network trains on, each with its TD(λ) target.

A state's value V is minus its expected place. With `a` the example's adjustment, its target is

    G[t] = a[t] + (1 - λ) V(s[t+1]) + λ G[t+1],    and at a game's end G[t] = a[t] - place.

V is the network of the moment when a game enters the buffer, so old games get fresh targets.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.engine.value.self_play import EXAMPLE

_RECORD = np.dtype(f"V{EXAMPLE.itemsize}")  # as plain bytes, since NumPy copies fields one by one

Fields = tuple[NDArray[np.void], NDArray[np.int8]]
Shard = Callable[[], Fields]
"""Reads the fields of some `Games`. Only one is in memory at a time."""


class Games(NamedTuple):
    """Some seats' whole games, one after another."""

    examples: NDArray[np.void]
    places: NDArray[np.int8]
    """For each example: the final place if it is its game's last, and otherwise 0."""


class Replay:
    """A ring of the latest states."""

    def __init__(self, capacity: int, trace_decay: float) -> None:
        self._records, self._targets = np.empty(capacity, _RECORD), np.empty(capacity, np.float32)
        self._decay, self._written = trace_decay, 0

    def add(self, games: Games, network: Network) -> None:
        """Keep the games' states, with targets from this network's values."""
        values = values_of(network.outputs(games.examples)[:, 0], games.examples)
        targets = lambda_returns(values, games.examples["adjustment"], games.places, self._decay)
        rows = (self._written + np.arange(len(targets))) % len(self._targets)
        self._records[rows], self._targets[rows] = games.examples.view(_RECORD), targets
        self._written += len(rows)

    def sample(
        self, count: int, generator: np.random.Generator
    ) -> tuple[NDArray[np.void], NDArray[np.float32]]:
        """Examples and their targets, drawn one by one, as a game's states are much alike."""
        rows = generator.integers(min(self._written, len(self._targets)), size=count)
        return self._records[rows].view(EXAMPLE), self._targets[rows]


def values_of(logits: NDArray[np.float32], examples: NDArray[np.void]) -> NDArray[np.float32]:
    """V, from the logit of the share of the other players that the seat will outlast."""
    players = examples["players"].astype(np.float32)
    return np.asarray((players - 1) * expit(logits) - players, np.float32)


def lambda_returns(
    values: NDArray[np.float32],
    adjustments: NDArray[np.float32],
    places: NDArray[np.int8],
    decay: float,
) -> NDArray[np.float32]:
    """G for each state of whole games."""
    returns = (adjustments - places).astype(np.float32)
    rows = np.flatnonzero(places)
    # Back from the ends of all games at once. Row -1 ends a game, so the first game stops too.
    while len(rows := rows[places[rows - 1] == 0] - 1):
        returns[rows] += (1 - decay) * values[rows + 1] + decay * returns[rows + 1]
    return returns


def stored_games(
    shards: Sequence[Shard], states: int, generator: np.random.Generator
) -> Iterator[Games]:
    """Without end, whole games of about this many states at a time.

    The shards come in the order given, and then over and over in random ones.
    """
    order = np.arange(len(shards))
    while True:
        for index in order.tolist():
            examples, places = shards[index]()
            ends, start = np.flatnonzero(places) + 1, 0
            while start < len(places):
                stop = ends[min(int(np.searchsorted(ends, start + states)), len(ends) - 1)]
                yield Games(examples[start:stop], places[start:stop])
                start = stop
        generator.shuffle(order)

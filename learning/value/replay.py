"""The states that the value network trains on, each with its TD(λ) target.

A state's value V is minus its expected place. With `a` the example's adjustment, its target is

    G[t] = a[t] + (1 - λ) V(s[t+1]) + λ G[t+1],    and at a game's end G[t] = a[t] - place.

V is the network of the moment when a game enters the buffer, so old games get fresh targets.

A small λ keeps the noise low, but news of a game's end then takes many thousands of updates to
reach its start. So the targets of new games also move toward the places that were reached, but only
along the few broad trends of the inputs, where thousands of states average the luck away.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from arenalab.sims.battlegrounds.engine.value.network import INPUT_UNIT, Network
from arenalab.sims.battlegrounds.engine.value.self_play import EXAMPLE

_RECORD = np.dtype(f"V{EXAMPLE.itemsize}")  # as plain bytes, since NumPy copies fields one by one
_TREND_SHARE = 0.3  # of a trend in the errors, that is added to the targets
_TREND_RIDGE = 0.03  # a direction in which the inputs vary less than this is mostly left alone
_FEWEST_GAMES_FOR_TRENDS = 50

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

    def add(self, games: Games, network: Network, *, are_new: bool = False) -> None:
        """Keep the games' states, with targets from this network's values."""
        logits = network.outputs(games.examples)[:, 0]
        values = values_of(logits, games.examples)
        targets = lambda_returns(values, games.examples["adjustment"], games.places, self._decay)
        if are_new and np.count_nonzero(games.places) >= _FEWEST_GAMES_FOR_TRENDS:
            targets += _TREND_SHARE * trend_of_errors(games, logits)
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


def trend_of_errors(games: Games, logits: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each state, what a ridge regression expects V to lack of the whole game's return.

    Giving back the cost of exploring flatters every seat alike, so each turn's mean is set by the
    places as they were.
    """
    examples, places = games
    values, adjustments = values_of(logits, examples), examples["adjustment"]
    reached = lambda_returns(values, np.zeros_like(adjustments), places, 1)
    given_back = lambda_returns(values, adjustments, places, 1) - reached
    _, turns, counts = np.unique(examples["turn"], return_inverse=True, return_counts=True)
    errors = reached + given_back - (np.bincount(turns, given_back) / counts)[turns] - values
    places_per_logit = (examples["players"] - 1) * expit(logits) * expit(-logits)
    inputs = np.column_stack([examples["seat"] / np.float32(INPUT_UNIT), logits])
    inputs *= places_per_logit[:, None]
    ridge = _TREND_RIDGE * len(errors) * np.eye(inputs.shape[1])
    weights = np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ errors.astype(np.float32))
    return np.asarray(inputs @ weights.astype(np.float32), np.float32)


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

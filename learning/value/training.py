"""TD(λ) on stored games of self-play.

A state's value V is minus its expected place. With `a` the example's adjustment, its target is

    G[t] = a[t] + (1 - λ) V(s[t+1]) + λ G[t+1],    and at a game's end G[t] = a[t] - place.

V is the network in training, so old games get fresh targets.

Stored games alone make a weaker player: it takes the steps whose value no stored game corrected.
So the network also practises as it learns, and meets its own errors while they are small.

Steps differ by hundredths of a place, so the noise in the weights decides how well they play. The
network that practises, and the result, is therefore the running mean of the weights (Polyak's).
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from arenalab.learning.runtime import torch_threads
from arenalab.learning.training import CURVE_POINTS, Curve, CurvePoint, Progress, crosses_interval
from arenalab.learning.value.network import TrainableNetwork, untrained
from arenalab.learning.value.settings import ValueSettings
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.engine.value.self_play import EXAMPLE

_STRETCH = 16
_SHARDS_IN_MEMORY = 4
_WARM_UP = 0.03  # of the updates; a fresh Adam's first steps would undo the parent's training
_ADAM_EPSILON = 1e-4  # large, so that a rare card's few examples move its row less
_UPDATES_PER_SNAPSHOT, _LEAST_SNAPSHOTS = 20, 10
_FORGETTING = 4  # from random weights, the snapshot at time t counts t to this power
_RECORD = np.dtype(f"V{EXAMPLE.itemsize}")  # as plain bytes, since NumPy copies fields one by one
_PLACE_WEIGHT, _LATER_WEIGHT, _BATTLE_WEIGHT = 0.05, 0.025, 0.3


class Games(NamedTuple):
    """Some seats' games, one after another."""

    examples: NDArray[np.void]
    places: NDArray[np.int8]
    """For each example: the final place if it is its game's last, and otherwise 0."""


Shard = Callable[[], tuple[NDArray[np.void], NDArray[np.int8]]]
"""Reads the fields of some `Games`. Only a few are in memory at once."""


Practice = Callable[[Network, int], tuple[NDArray[np.void], NDArray[np.int8]]]
"""Has the network play the round of this number, and returns the fields of its `Games`."""


class _LatestGames:
    """A ring of examples. A stretch may start anywhere, as the newest example ends a game."""

    def __init__(self, capacity: int) -> None:
        self._records, self._places = np.empty(capacity, _RECORD), np.zeros(capacity, np.int8)
        self._written = 0

    def add(self, games: Games) -> None:
        rows = (self._written + np.arange(len(games.places))) % len(self._places)
        self._records[rows], self._places[rows] = games.examples.view(_RECORD), games.places
        self._written += len(rows)

    def sample(self, stretches: int, generator: np.random.Generator) -> Games:
        size = min(self._written, len(self._places))
        starts = generator.integers(max(size, 1), size=stretches if size else 0)
        return _stretches(self._records[:size], self._places[:size], starts)


class _RunningMean:
    """The mean of evenly spaced snapshots of the weights."""

    def __init__(self, start: Network, settings: ValueSettings, inherited: bool) -> None:
        self.network, updates = start, settings.updates
        self.snapshots = min(updates, max(updates // _UPDATES_PER_SNAPSHOT, _LEAST_SNAPSHOTS))
        share = settings.parent_share if inherited else 0
        self._power, self._taken = 0 if inherited else _FORGETTING, 0
        self._total = self.snapshots * share / (1 - share)

    def add(self, snapshot: Network) -> None:
        self._taken += 1
        weight = self._taken**self._power
        self._total += weight
        for name, layer in self.network.layers.items():
            layer += weight / self._total * (snapshot.layers[name] - layer)


def train_value(
    parent: Network | None,
    shards: Sequence[Shard],
    settings: ValueSettings,
    seed: int,
    practice: Practice,
    rounds: int,
    progress: Progress = lambda done, total: None,
) -> tuple[Network, list[CurvePoint]]:
    """A network that goes on from `parent`, and its learning curve. Rounds are spread evenly."""
    start = parent or untrained(load_patch(), seed)
    network, curve, updates = TrainableNetwork(start), Curve(), settings.updates
    optimiser = torch.optim.AdamW(
        network.parameters(), eps=_ADAM_EPSILON, weight_decay=settings.weight_decay, fused=True
    )
    generator, stretches = np.random.default_rng(seed), settings.batch_size // _STRETCH
    fresh = round(settings.fresh_share * stretches) if rounds else 0
    latest, played = _LatestGames(settings.fresh_states), 0
    mean = _RunningMean(network.export(), settings, inherited=parent is not None)
    stored = _batches(shards, stretches - fresh, generator) if fresh < stretches else None
    with torch_threads(1):
        torch.set_flush_denormal(True)  # Adam's moments for rare cards decay into slow numbers
        try:
            for done in range(1, updates + 1):
                while played < rounds and played * updates < done * rounds:
                    latest.add(Games(*practice(mean.network, played)))
                    played += 1
                games = latest.sample(fresh, generator)
                games = _joined([games, next(stored)]) if stored else games
                share = min(done / (_WARM_UP * updates), 1)
                optimiser.param_groups[0]["lr"] = settings.learning_rate * share
                loss, measured = _loss(network(games.examples), games, settings.trace_decay)
                optimiser.zero_grad()
                torch.autograd.backward(loss)
                optimiser.step()
                curve.record(measured)
                if crosses_interval(done - 1, done, updates, mean.snapshots):
                    mean.add(network.export())
                if crosses_interval(done - 1, done, updates, CURVE_POINTS):
                    curve.close_point(done)
                    progress(done, updates)
        finally:
            torch.set_flush_denormal(False)
    return mean.network, curve.points


def lambda_returns(
    values: NDArray[np.float32],
    adjustments: NDArray[np.float32],
    places: NDArray[np.int8],
    decay: float,
) -> NDArray[np.float32]:
    """G for stretches of states, one a row. Where a stretch stops in mid-game, G is V."""
    returns = np.where(places > 0, adjustments - places, values)
    for t in reversed(range(values.shape[1] - 1)):
        onward = adjustments[:, t] + (1 - decay) * values[:, t + 1] + decay * returns[:, t + 1]
        returns[:, t] = np.where(places[:, t] > 0, returns[:, t], onward)
    return returns


def _loss(outputs: Tensor, games: Games, decay: float) -> tuple[Tensor, dict[str, float]]:
    examples = games.examples
    place, battle, later = outputs.unbind(dim=1)
    players = examples["players"].astype(np.float32)
    values = (players - 1) * place.detach().sigmoid().numpy() - players
    returns = lambda_returns(
        values.reshape(-1, _STRETCH),
        examples["adjustment"].reshape(-1, _STRETCH),
        games.places.reshape(-1, _STRETCH),
        decay,
    ).ravel()
    # The share of the others that the seat outlasts. Clipping its noise to [0, 1] would bias it.
    share = np.clip((returns + players) / (players - 1), -0.25, 1.25)
    goes_on = (1 - examples["death"] - examples["victory"]) * examples["ended"]
    later_share = np.clip(share - examples["victory"], -0.25 * goes_on, 1.25 * goes_on)
    # A share is far noisier with few players left, and unweighted the endgame would drown the rest.
    weights, ended = (players - 1) ** 2, torch.from_numpy(examples["ended"].astype(np.float32))
    battle_error = (ended * (battle - torch.from_numpy(examples["score"].copy())).square()).mean()
    loss = (
        _PLACE_WEIGHT * _cross_entropy(place, weights * share, weights)
        + _LATER_WEIGHT * _cross_entropy(later, weights * later_share, weights * goes_on)
        + _BATTLE_WEIGHT * battle_error
    )
    place_error = float(np.square(returns - values).mean())
    return loss, {
        "loss": loss.item(),
        "place_error": place_error,
        "battle_error": battle_error.item(),
    }


def _cross_entropy(
    logits: Tensor, weighted_targets: NDArray[np.floating], weights: NDArray[np.floating]
) -> Tensor:
    softplus = torch.from_numpy(weights) * functional.softplus(logits)
    return (softplus - torch.from_numpy(weighted_targets) * logits).mean()


def _batches(
    shards: Sequence[Shard], stretches: int, generator: np.random.Generator
) -> Iterator[Games]:
    """Without end: a pass over a few shards at a time, in stretches that start anywhere."""
    while True:
        groups = -(-len(shards) // _SHARDS_IN_MEMORY)
        for group in np.array_split(generator.permutation(len(shards)), groups):
            examples, places = _joined([Games(*shards[index]()) for index in group])
            starts = np.arange(generator.integers(_STRETCH), len(places) + _STRETCH, _STRETCH)
            shape = (-(-len(starts) // stretches), stretches)
            for chosen in np.resize(generator.permutation(starts), shape):
                yield _stretches(examples.view(_RECORD), places, chosen)


def _stretches(
    records: NDArray[np.void], places: NDArray[np.int8], starts: NDArray[np.int64]
) -> Games:
    rows = (starts[:, None] + np.arange(_STRETCH)).ravel() % max(len(places), 1)
    return Games(records[rows].view(EXAMPLE), places[rows])


def _joined(parts: Sequence[Games]) -> Games:
    records = np.concatenate([games.examples.view(_RECORD) for games in parts])
    return Games(records.view(EXAMPLE), np.concatenate([games.places for games in parts]))
